"""`latest` and `mark-read`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from .app import with_profile
from .lists import limit_option
from .output import json_option, say, say_json

if TYPE_CHECKING:
    from ..service.profiles import Profile

folder_option = click.option("--folder", metavar="NAME", help="Only the sources in this folder.")
source_option = click.option("--source", metavar="SOURCE", help="Only this source, by its number or address.")


@click.command()
@folder_option
@source_option
@click.option("--unread", is_flag=True, help="Only unread entries.")
@click.option("--best", is_flag=True, help="In order of best match.")
@limit_option
@click.option("--cursor", metavar="NEXT", help="Continue from the `next` of an earlier --json result.")
@json_option
@with_profile
def latest(
    profile: Profile,
    folder: str | None,
    source: str | None,
    unread: bool,
    best: bool,
    limit: int,
    cursor: str | None,
    as_json: bool,
) -> None:
    """Show what the sources have published, newest first. A star marks what is unread."""
    order = "best" if best else "newest"
    found = profile.latest(folder=folder, source=source, unread=unread, order=order, limit=limit, cursor=cursor)
    if as_json:
        say_json(found.to_json())
        return
    states = profile.user_states(found.items)
    for page in found.items:
        facts = [page.source_title or page.site, *page.authors[:2], str((page.published or page.first_seen).date())]
        marker = " " if states[page.id].read else "*"
        say(f"{marker} {page.title or '(no title)'}", f"  {page.url}", f"  {', '.join(facts)}")
    if not found.items:
        say("There is nothing unread here." if unread else "There are no entries here yet.", err=True)


@click.command("mark-read")
@click.argument("urls", metavar="[URL]...", nargs=-1)
@click.option("--unread", is_flag=True, help="Mark the pages unread instead.")
@click.option("--all", "everything", is_flag=True, help="Mark every entry, or those of a --folder or --source.")
@folder_option
@source_option
@click.option("--undo", type=int, metavar="N", help="Undo an --all, by the number that it printed.")
@with_profile
def mark_read(
    profile: Profile,
    urls: tuple[str, ...],
    unread: bool,
    everything: bool,
    folder: str | None,
    source: str | None,
    undo: int | None,
) -> None:
    """Mark pages as read, which teaches nothing."""
    if bool(urls) + everything + (undo is not None) != 1:
        raise click.UsageError("Give one of: addresses, --all, or --undo")
    if (unread and not urls) or ((folder, source) != (None, None) and not everything):
        raise click.UsageError("--unread goes with addresses, and --folder and --source with --all")
    if undo is not None:
        say(f"Made {profile.undo_mark_all_read(undo):,} unread again.")
    elif urls:
        profile.mark_read(urls, not unread)
        say(f"Marked {len(urls):,} as {'unread' if unread else 'read'}.")
    elif (marked := profile.mark_all_read(folder=folder, source=source)).count:
        say(f"Marked {marked.count:,} as read. Undo it with: likelier mark-read --undo {marked.undo}")
    else:
        say("There was nothing unread.")
