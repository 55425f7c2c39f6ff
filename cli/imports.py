"""`import`, and the list of imports that can be undone."""

from __future__ import annotations

import sys
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .app import db_option, open_library, profile_name, profile_option, with_library
from .output import json_option, say, say_json, say_table
from .remedies import REMEDIES

if TYPE_CHECKING:
    from ..service import Library
    from ..service.imports import OnProgress, Report

_SKIPS_SHOWN = 10
_NAME_LENGTH = 80


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--allow-private", is_flag=True, help="Let the file's feeds be at private addresses.")
@json_option
@profile_option
@with_library
def import_(library: Library, file: Path, allow_private: bool, as_json: bool) -> None:
    """Store the bookmarks, feeds, ratings or pages in a file.

    The format is recognised by content, and nothing is fetched. A FILE of - is standard input.
    """
    piped = str(file) == "-"
    before = library.imports.history()
    try:
        with _progress(None if piped else file.stat().st_size) as on_progress:
            report = library.imports.add(
                sys.stdin.buffer if piped else file,
                profile=profile_name(),
                name="standard input" if piped else None,
                trust_private=True,
                allow_private=allow_private,
                on_progress=on_progress,
            )
    except KeyboardInterrupt:
        if library.imports.history() != before:
            raise
        say("likelier: Stopped; nothing was imported", err=True)
        sys.exit(130)
    if as_json:
        say_json(report.to_json())
    else:
        _say_report(report)


@contextmanager
def _progress(size: int | None) -> Generator[OnProgress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=None)

        def show(rows: int, done: int) -> None:
            # Most formats are read whole before their first row, and then only the rows tell of progress.
            bar.update(task, description=f"{rows:,} rows", completed=done, total=size if done != size else None)

        yield show


def _say_report(report: Report) -> None:
    say(
        f"Read {report.read:,} as {report.format}: {report.added:,} added, {report.known:,} already known, "
        f"{len(report.skipped):,} skipped."
    )
    for skip in report.skipped[:_SKIPS_SHOWN]:
        name = f" ({skip.name[:_NAME_LENGTH]})" if skip.name else ""
        say(f"  row {skip.row}{name}: {skip.with_remedy(REMEDIES)}")
    if len(report.skipped) > _SKIPS_SHOWN:
        say(f"  and {len(report.skipped) - _SKIPS_SHOWN:,} more, which --json lists")
    if report.id:
        say(f"To take it back: likelier imports undo {report.id}")


@click.group(invoke_without_command=True)
@json_option
@db_option
@click.pass_context
def imports(context: click.Context, as_json: bool) -> None:
    """List past imports, or undo one."""
    if context.invoked_subcommand:
        return
    history = open_library().imports.history()
    if as_json:
        say_json([past.to_json() for past in history])
    elif history:
        rows = [(p.id, f"{p.imported_at.astimezone():%Y-%m-%d %H:%M}", p.format, p.added, p.name) for p in history]
        say_table(["id", "when", "format", "added", "file"], rows)
    else:
        say("Nothing has been imported.")


@imports.command()
@click.argument("import_id", metavar="[ID]", type=int, required=False)
@with_library
def undo(library: Library, import_id: int | None) -> None:
    """Remove what an import added; the latest, unless an ID is given. What was rated or marked since stays."""
    if import_id is None:
        if not (history := library.imports.history()):
            raise click.ClickException("There is no import to undo")
        import_id = history[0].id
    undone = library.imports.undo(import_id)
    say(f"Undid import {import_id}. Pages: {undone.pages:,}, ratings: {undone.ratings:,}, sources: {undone.sources}.")
