"""What to do about an error in the browser or through the API, by the error's code."""

_NEEDS_PERMIT = "which needs a server started with --permit-private"
_NO_ACCOUNT = "make one at the server itself, under Account or with: likelier accounts add NAME"

IN_BROWSER = {
    "file_is_feed": "add its address under Sources",
    "no_account": _NO_ACCOUNT,
    "no_page": "it may have been removed",
    "no_profile": "choose or create one under Profile",
    "private_address": f"if it is yours, tick “Allow a private address” in the crawl settings, {_NEEDS_PERMIT}",
    "private_source_in_file": "importing it needs a server started with --permit-private",
}

IN_API = {
    "no_account": _NO_ACCOUNT,
    "file_is_feed": "send its address to POST /sources",
    "no_import": "GET /imports lists them",
    "no_page": "add, save or import it first",
    "no_profile": "create it with POST /profiles",
    "private_address": f"if it is yours, send `allow_private`, {_NEEDS_PERMIT}",
}
