"""`save`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from .app import with_profile
from .output import json_option, say, say_json

if TYPE_CHECKING:
    from ..service.profiles import Profile


@click.command()
@click.argument("url")
@click.option("--title", default="", help="What to call the page until it has been fetched.")
@json_option
@with_profile
def save(profile: Profile, url: str, title: str, as_json: bool) -> None:
    """Keep any address under Saved. A new one is fetched by the next crawl."""
    page = profile.save(url, title)
    if as_json:
        say_json(page.to_json())
    else:
        say(f"Saved {page.title}")
