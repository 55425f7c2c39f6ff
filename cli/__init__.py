"""The `likelier` command."""
