"""Following an import's sources. Call inside `db.write()`."""

from dataclasses import asdict, replace
from typing import NamedTuple

from ...common.addresses import parse
from ...common.errors import BadInput
from ...crawler.urls import safety
from ...profile.formats.records import ImportedSource, Skip
from ...store import imports, public_feeds, sources
from ..context import Context
from ..sources import Sources
from .stage import Staging


class Trust(NamedTuple):
    """Which of a file's sources may be at private addresses."""

    as_exported: bool
    """Those that an export says had leave."""
    by_name: bool
    """Those whose address is plainly a private one, such as `localhost` or `192.168.1.5`."""


def commit_sources(context: Context, staging: Staging, trust: Trust) -> dict[int, int | None]:
    """The id of the source that each row names, unless the row was skipped."""
    db = context.db
    ids: dict[int, int | None] = {}
    of_others = imports.sources_of_others(db, staging.id)
    for source in staging.sources:
        try:
            with imports.attempt(db):
                known = sources.id_at(db, source.url)
                is_changed = not known or _file_in_folder(context, staging, source, known)
                ids[source.row] = known or _add(context, staging, source, trust)
            staging.counts.count(is_changed)
            if known in of_others:
                imports.note_change(db, staging.id, "source", known)
        except BadInput as error:
            code = "private_source_in_file" if error.code == "private_address" else None
            staging.counts.skip(Skip(source.row, str(error), source.name, code))
    return ids


def _file_in_folder(context: Context, staging: Staging, source: ImportedSource, known: int) -> bool:
    """A source that is already followed keeps its options, but takes the file's folder if it is in none."""
    if not source.folder or not (row := sources.get(context.db, known)) or row.folder:
        return False
    imports.note_change(context.db, staging.id, "folder", known, Sources(context).move(known, source.folder).folder)
    return True


def _add(context: Context, staging: Staging, source: ImportedSource, trust: Trust) -> int:
    is_private = safety.is_private_name(parse(source.url).hostname)
    allowed = (source.options.allow_private and trust.as_exported) or (is_private and trust.by_name)
    options = asdict(replace(source.options, allow_private=allowed))
    [added] = Sources(context).add(source.url, title=source.title, folder=source.folder, **options)
    source_id = added.source.id
    imports.note_change(context.db, staging.id, "source", source_id)
    public_feeds.set_public(context.db, source_id, source.public)
    if source.private is not None:
        Sources(context).share(source_id, not source.private)
    if source.paused:
        Sources(context).pause(source_id)
    return source_id
