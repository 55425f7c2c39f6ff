"""The transaction that undoes an import. Call inside `db.write()`."""

from dataclasses import astuple
from typing import Any

from ...common.records import PUBLIC, Settings
from ...store import import_claims, imports, levels, notes, page_states, predetermined, profiles, sources
from ...store.database import Database
from ..context import Context
from ..sources import Sources


def undo(context: Context, import_id: int) -> tuple[int, int, int]:
    """Says how many pages, ratings and sources were taken back."""
    db = context.db
    ratings = import_claims.take_back(db, import_id)
    notes.take_back(db, import_id)
    removed, shared = 0, imports.sources_of_others(db, import_id)
    for kind, subject, detail in imports.changes(db, import_id):
        if kind == "source":
            removed += subject not in shared and _remove_source(context, import_id, subject)
        else:
            _revert(db, kind, subject, detail)
    pages = imports.tombstone(db, import_id)
    predetermined.release_unused(db)
    return pages, ratings, removed


def _revert(db: Database, kind: str, subject: int, detail: list[Any]) -> None:
    """Take back one change to a source or a profile, unless the person has changed the same thing since."""
    match kind:
        case "folder" if (source := sources.get(db, subject)) and source.folder == detail[0]:
            sources.update(db, source, folder=None)
        case "mute":
            profiles.set_mute(db, subject, detail[0], detail[1], False)
        case "settings":
            # Format 5 changed only settings that were all at their defaults, and did not record those.
            after, before = (astuple(Settings(*values)) for values in [*detail, []][:2])
            choices = zip(astuple(profiles.settings(db, subject)), after, before, strict=True)
            profiles.set_settings(db, subject, Settings(*(old if now == new else now for now, new, old in choices)))
        case "source_preference" if levels.sources(db, subject).get(detail[0]) == detail[1]:
            levels.set_source(db, subject, detail[0], "normal")
        case "page_states":
            page_states.remove_unchanged(db, detail[0], subject, detail[1])
        case "profile" if imports.is_profile_blank(db, subject) and profiles.settings(db, subject) == Settings():
            profiles.remove(db, subject)
        case _:
            pass


def _remove_source(context: Context, import_id: int, source_id: int) -> bool:
    """What was crawled from it since is hidden and swept along with the import's own pages."""
    db = context.db
    if not sources.get(db, source_id):
        return False
    imports.note_pages(db, import_id, ((page, PUBLIC, None) for page in sources.release_pages(db, source_id)))
    Sources(context).remove(source_id, keep_pages=True)
    return True
