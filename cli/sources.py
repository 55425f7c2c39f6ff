"""Following sources, and crawling them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, get_args

import click

from ..common.feedback import SourceLevel
from .app import db_option, open_library, profile_name, profile_option, with_library
from .output import json_option, say, say_json, say_table
from .remedies import REMEDIES

if TYPE_CHECKING:
    from datetime import datetime

    from ..service import Library
    from ..service.source_records import Progress, Source, Summary


@click.command()
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@click.option("--folder", metavar="NAME", help="Put it in this folder.")
@click.option("--title", metavar="NAME", help="Call it this. [default: its own name]")
@click.option("--depth", type=int, metavar="N", help="Follow links this far; 0 is the page alone. [default: 10]")
@click.option("--max-pages", type=int, metavar="N", help="New pages in one check. [default: 5000 for a site]")
@click.option("--delay", type=float, metavar="SECONDS", help="Between requests; 0 for a site of your own. [default: 1]")
@click.option("--schedule", metavar="CRON", help="When to check it. [default: as often as it changes]")
@click.option("--user-agent", metavar="TEXT", help="Send this User-Agent to its host, if that refuses ours.")
@click.option("--predetermined", is_flag=True, help="Offer its pages to new profiles to rate.")
@click.option("--allow-private", is_flag=True, help="Allow its own host to be a private address.")
@json_option
@with_library
def add(library: Library, urls: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Follow a site, feed, sitemap or page."""
    added = library.sources.add(urls, **options)
    if as_json:
        return say_json([source.to_json() | {"new": new} for source, new in added])
    say(*(f"{'Added' if new else 'Already following'} {source.url}" for source, new in added))
    if any(source.private and new for source, new in added):
        say("An address that seems to hold a key is yours alone, until `likelier sources share`.", err=True)
    return say("`likelier crawl` fetches what is due, and so does a running `likelier serve`.", err=True)


@click.command()
@click.option("--all", "everything", is_flag=True, help="Check every source now, and every page of a site.")
@click.option("--cluster", metavar="ADDRESS", help="Fetch and analyse on this Dask scheduler's workers.")
@json_option
@with_library
def crawl(library: Library, everything: bool, cluster: str | None, as_json: bool) -> None:
    """Fetch what is due, then exit."""
    with progress_bar() as show:
        summary = library.sources.crawl(everything=everything, cluster=cluster, on_progress=show)
    all_failed = summary.checked == len(summary.errors) > 0 and not summary.added + summary.changed
    if as_json:
        say_json(summary.to_json())
    elif not all_failed:
        say(_in_words(summary) if summary.checked or summary.fetched else _why_idle(library))
    say(*(f"likelier: {url}: {_with_remedy(error)}" for url, error in summary.errors.items()), err=True)
    say(
        *(f"{url} reached its page limit; `add` it with a higher --max-pages for more" for url in summary.limited),
        err=True,
    )
    library.upkeep.run()
    if all_failed:
        click.get_current_context().exit(1)


@contextmanager
def progress_bar() -> Generator[Callable[[Progress], None] | None]:
    """A callback that draws a crawl's progress, if there is a terminal to draw on."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    columns = "Crawling", progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)
        yield lambda state: bar.update(task, completed=state.done, total=state.done + state.waiting)


def _with_remedy(reason: str) -> str:
    from ..service.source_records import as_error

    return as_error(reason).with_remedy(REMEDIES)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _in_words(summary: Summary) -> str:
    parts = [_count(summary.added, "new page"), f"{summary.changed:,} changed"]
    if summary.problems:
        parts.append(f"{summary.problems:,} not read (see `likelier sources problems`)")
    if summary.postponed:
        parts.append(f"{summary.postponed:,} left for a later crawl")
    return f"Checked {_count(summary.checked, 'source') if summary.checked else 'bookmarks'}: {', '.join(parts)}."


def _why_idle(library: Library) -> str:
    followed = library.sources.list()
    if times := [source.next_crawl for source in followed if source.next_crawl]:
        return f"Nothing is due before {_local(min(times))}; `likelier crawl --all` checks everything now."
    return "Every source is paused." if followed else "There are no sources; follow one with `likelier add URL`."


def _local(moment: datetime | None) -> str | None:
    return moment and f"{moment.astimezone():%Y-%m-%d %H:%M}"


def _columns(source: Source) -> dict[str, object]:
    return {
        "#": source.id,
        "Name": source.title and source.title[:40],
        "Folder": source.folder,
        "Address": source.url,
        "Kind": " ".join(filter(None, ["private" if source.private else None, source.kind])),
        "Pages": source.pages,
        "Last success": _local(source.last_success) or "never",
        "Next crawl": _local(source.next_crawl) or "paused",
        "Error": source.error and _with_remedy(source.error),
    }


@click.group(invoke_without_command=True)
@json_option
@db_option
def sources(as_json: bool) -> None:
    """List the sources and their health, or change one. SOURCE is its address or number."""
    if click.get_current_context().invoked_subcommand:
        return
    followed = open_library().sources.list()
    if as_json:
        say_json([source.to_json() for source in followed])
    elif followed:
        rows = [_columns(source) for source in followed]
        say_table(list(rows[0]), (list(row.values()) for row in rows))
    else:
        say("There are no sources; follow one with `likelier add URL`.")


@sources.command()
@click.argument("source")
@with_library
def pause(library: Library, source: str) -> None:
    """Stop crawling a source for now."""
    say(f"Paused {library.sources.pause(source).url}")


@sources.command()
@click.argument("source")
@with_library
def resume(library: Library, source: str) -> None:
    """Crawl a paused source again."""
    say(f"Resumed {library.sources.resume(source).url}")


@sources.command()
@click.argument("source")
@click.argument("name", required=False)
@with_library
def rename(library: Library, source: str, name: str | None) -> None:
    """Choose a source's name. With no NAME, it goes by its own again."""
    renamed = library.sources.rename(source, name)
    say(f"{renamed.url} is called {renamed.title}" if renamed.title else f"{renamed.url} has no name yet")


@sources.command()
@click.argument("source")
@click.argument("folder", required=False)
@with_library
def move(library: Library, source: str, folder: str | None) -> None:
    """Put a source in a folder. With no FOLDER, take it out of its own."""
    moved = library.sources.move(source, folder)
    say(f"{moved.url} is in {moved.folder or 'no folder'}")


@sources.command()
@click.argument("source")
@click.argument("level", type=click.Choice(get_args(SourceLevel)), metavar="always|more|normal|less")
@profile_option
@with_library
def prefer(library: Library, source: str, level: SourceLevel) -> None:
    """Say how much of a source the profile wants. `always` puts its new posts first."""
    library.profile(profile_name()).prefer_source(source, level)
    say(f"{library.sources.get(source).name}: {level}")


@sources.command()
@click.argument("source")
@click.option("--off", is_flag=True, help="Make it private instead.")
@with_library
def share(library: Library, source: str, off: bool) -> None:
    """Let members see a private source and its pages, whose addresses may hold its key."""
    shared = library.sources.share(source, not off)
    say(f"{'Only you' if shared.private else 'All accounts'} can see {shared.url} and its pages")


@sources.command()
@click.argument("source")
@click.option("--keep-pages", is_flag=True, help="Keep all of its pages. Rated, saved and hidden ones always stay.")
@with_library
def remove(library: Library, source: str, keep_pages: bool) -> None:
    """Stop following a source, and remove its pages."""
    url = library.sources.get(source).url
    say(f"Removed {url} and {_count(library.sources.remove(source, keep_pages=keep_pages), 'page')}")


@sources.command()
@click.argument("source", required=False)
@click.option("--limit", default=100, metavar="N", show_default=True, help="For each source.")
@json_option
@with_library
def problems(library: Library, source: str | None, limit: int, as_json: bool) -> None:
    """Show the addresses that could not be read, and why."""
    chosen = [source] if source else [each.id for each in library.sources.list() if each.problems]
    found = [problem for each in chosen for problem in library.sources.problems(each, limit=limit)]
    if as_json:
        say_json([{"url": url, "reason": reason} for url, reason in found])
    else:
        say(*[f"{url}  {reason}" for url, reason in found] or ["Every address could be read."])


@click.command()
@click.option("--older-than", "days", type=float, required=True, metavar="DAYS", help="Published, or else first seen.")
@click.option("--dry-run", is_flag=True, help="Only count them.")
@with_library
def prune(library: Library, days: float, dry_run: bool) -> None:
    """Remove old pages. Rated, saved and hidden ones always stay."""
    say(f"{'Would remove' if dry_run else 'Removed'} {_count(library.sources.prune(days, dry_run=dry_run), 'page')}")
