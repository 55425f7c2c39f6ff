"""`feed`: the secret address of a profile's Atom feed."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from .app import profile_name, profile_option, with_library
from .output import json_option, say, say_json

if TYPE_CHECKING:
    from ..service import Library

server_option = click.option(
    "--server", metavar="URL", default="http://127.0.0.1:8470", show_default=True, help="Where `serve` is reached."
)


@click.command()
@click.option("--new", is_flag=True, help="Change the secret, which ends the old address.")
@click.option("--revoke", is_flag=True, help="End the address.")
@server_option
@json_option
@profile_option
@with_library
def feed(library: Library, new: bool, revoke: bool, server: str, as_json: bool) -> None:
    """Print the secret address of an Atom feed of the profile's daily picks."""
    if new and revoke:
        raise click.UsageError("Give --new or --revoke, not both")
    exports, profile, url = library.exports, profile_name(), None
    if revoke:
        exports.revoke_feed_secret(profile)
    else:
        secret = (None if new else exports.feed_secret(profile)) or exports.make_feed_secret(profile)
        url = f"{server.rstrip('/')}/feed/{secret}.atom"
    if as_json:
        say_json({"url": url})
    else:
        say(url or "The feed's address no longer works.")
