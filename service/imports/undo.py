"""The transaction that undoes an import. Call inside `db.write()`."""

from ...common.records import PUBLIC, Settings
from ...store import import_claims, imports, predetermined, profiles, sources
from ..context import Context
from ..sources import Sources


def undo(context: Context, import_id: int) -> tuple[int, int, int]:
    """Says how many pages, ratings and sources were taken back."""
    db = context.db
    ratings = import_claims.take_back(db, import_id)
    removed, shared = 0, imports.sources_of_others(db, import_id)
    for kind, subject, detail in imports.changes(db, import_id):
        if kind == "source" and subject not in shared:
            removed += _remove_source(context, import_id, subject)
        elif kind == "folder" and (source := sources.get(db, subject)) and source.folder == detail[0]:
            sources.update(db, source, folder=None)
        elif kind == "mute":
            profiles.set_mute(db, subject, detail[0], detail[1], False)
        elif kind == "settings" and profiles.settings(db, subject) == Settings(*detail[0]):
            profiles.set_settings(db, subject, Settings())
        elif kind == "profile" and imports.is_profile_blank(db, subject):
            profiles.remove(db, subject)
    pages = imports.tombstone(db, import_id)
    predetermined.release_unused(db)
    return pages, ratings, removed


def _remove_source(context: Context, import_id: int, source_id: int) -> bool:
    """What was crawled from it since is hidden and swept along with the import's own pages."""
    db = context.db
    if not sources.get(db, source_id):
        return False
    imports.note_pages(db, import_id, ((page, PUBLIC, None) for page in sources.release_pages(db, source_id)))
    Sources(context).remove(source_id, keep_pages=True)
    return True
