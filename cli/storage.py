"""`storage`: the library's size, and pruning on a schedule."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from .app import with_library
from .output import json_option, say, say_json

if TYPE_CHECKING:
    from ..service import Library


@click.command()
@click.option("--prune-after", type=int, metavar="DAYS", help="From tomorrow, prune pages of this age every day.")
@click.option("--never-prune", is_flag=True, help="Stop pruning on a schedule.")
@json_option
@with_library
def storage(library: Library, prune_after: int | None, never_prune: bool, as_json: bool) -> None:
    """Show the library's size, or choose when old pages are pruned."""
    if never_prune and prune_after is not None:
        raise click.UsageError("Give --prune-after or --never-prune, not both")
    changing = never_prune or prune_after is not None
    usage = library.storage.prune_after(prune_after) if changing else library.storage.usage()
    if as_json:
        return say_json(usage.to_json())
    say(f"{usage.pages:,} pages in {usage.size}")
    days = usage.prune_after_days
    say(f"Pages older than {days:,} days are pruned every day" if days else "No pages are pruned on a schedule")
    if usage.outdated:
        say(f"{usage.outdated:,} pages are yet to be brought up to date, by `likelier serve` or `likelier crawl`")
    return None
