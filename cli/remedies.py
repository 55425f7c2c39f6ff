"""What to do about an error at the command line, by the error's code."""

REMEDIES = {
    "file_is_feed": "give its address to `likelier add`",
    "no_account": "make one: likelier accounts add NAME",
    "no_digest": "start one with: likelier digest start ADDRESS",
    "no_import": "list them with: likelier imports",
    "no_page": "add, save or import it first",
    "no_profile": "create it with: likelier profiles add NAME",
    "port_in_use": "stop what is using it, or choose another --port",
    "private_address": "if it is yours, add it with --allow-private",
    "private_source_in_file": "if it is yours, import the file with --allow-private",
}
