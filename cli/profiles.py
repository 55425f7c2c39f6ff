"""`profiles` and `mute`."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from .app import db_option, open_library, with_library, with_profile
from .output import json_option, say, say_json, say_table

if TYPE_CHECKING:
    from ..service import Library
    from ..service.preferences.mutes import Muted
    from ..service.profiles import Profile


@click.group(invoke_without_command=True)
@json_option
@db_option
@click.pass_context
def profiles(context: click.Context, as_json: bool) -> None:
    """List, add, set up and remove profiles."""
    if context.invoked_subcommand:
        return
    library = open_library()
    listed = [
        {"name": profile.name, "likes": profile.likes()} | asdict(profile.settings())
        for profile in map(library.profile, library.profiles.names())
    ]
    if as_json:
        say_json(listed)
    else:
        columns = ("name", "likes", "scorer", "preference")
        say_table([column.title() for column in columns], ([one[column] for column in columns] for one in listed))


@profiles.command()
@click.argument("name")
@with_library
def add(library: Library, name: str) -> None:
    """Create a profile."""
    library.profiles.add(name)
    say(f"Added the profile {name}. Use it with --profile.")


@profiles.command("set")
@click.option("--scorer", metavar="blend|classic", help="The scorer that its lists use.")
@click.option("--preference", metavar="EXPR", help='An order for all of its lists; "" clears it.')
@click.option("--phrase", metavar="TEXT", help='What it is interested in, to choose its first pages; "" clears it.')
@click.option(
    "--latest-three/--all-ties", default=None, help="Which of the top-rated pages classic uses. [default: all-ties]"
)
@with_profile
def set_(profile: Profile, **settings: Any) -> None:
    """Change the settings of the profile that --profile names."""
    say_table(["Setting", "Value"], asdict(profile.configure(**settings)).items())


@profiles.command()
@click.argument("name")
@click.confirmation_option(prompt="Delete this profile and all of its ratings?")
@with_library
def remove(library: Library, name: str) -> None:
    """Delete a profile and its ratings."""
    library.profiles.remove(name)
    say(f"Removed the profile {name}.")


@click.command()
@click.option("--word", multiple=True, metavar="WORD", help="A word or phrase. Commas separate several.")
@click.option("--site", multiple=True, metavar="SITE", help="A site, with its subdomains.")
@click.option("--author", multiple=True, metavar="NAME", help="An author.")
@click.option("--undo", is_flag=True, help="Let them back in.")
@click.option("--show", is_flag=True, help="List the pages that they hide, or that all mutes hide, and change nothing.")
@click.option("--limit", default=100, show_default=True, help="How many pages --show lists.")
@json_option
@with_profile
def mute(profile: Profile, undo: bool, show: bool, limit: int, as_json: bool, **typed: tuple[str, ...]) -> None:
    """Keep words, sites or authors out of a profile's lists."""
    named = [(kind, value) for kind, values in typed.items() for value in values]
    if show and undo:
        raise click.UsageError("Give --show or --undo, not both")
    if show:
        _show_muted(profile.muted(named or None, limit=limit), as_json)
        return
    for kind, value in named:
        profile.mute(kind, value, not undo)
    if as_json:
        say_json([{"kind": kind, "value": value} for kind, value in profile.mutes()])
    elif mutes := profile.mutes():
        say_table(["Kind", "Muted", "Pages hidden"], ([*one, profile.muted([one], limit=1).total] for one in mutes))
    else:
        say("Nothing is muted.")


def _show_muted(muted: Muted, as_json: bool) -> None:
    if as_json:
        say_json(muted.to_json())
        return
    for page in muted.items:
        say(page.title or "(no title)", f"  {page.url}")
    say(f"Pages hidden: {muted.total:,}", err=True)
