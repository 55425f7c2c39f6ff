"""The notes, highlights and tags that came with a profile's imported links. They outlast the page's own text."""

from collections.abc import Iterable

from .database import Database
from .page_filter import VISIBLE_TO_PROFILE

Note = tuple[int, int, str]
"""A profile, a page and a text."""

_OWN = f"profile_id = :profile AND {VISIBLE_TO_PROFILE}"


def on_page(db: Database, profile: int, page: int) -> list[str]:
    """The oldest first."""
    sql = f"SELECT text FROM notes WHERE page_id = :page AND {_OWN} GROUP BY text ORDER BY min(id)"
    return db.column(sql, {"profile": profile, "page": page})


def of_profile(db: Database, profile: int) -> list[tuple[int, str]]:
    """Each with its page, the oldest first."""
    sql = f"SELECT page_id, text FROM notes WHERE {_OWN} GROUP BY page_id, text ORDER BY min(id)"
    return db.rows(sql, {"profile": profile})


def add(db: Database, notes: Iterable[Note], import_id: int | None) -> None:
    """Call inside `db.write()`. Without an import, a note that is there already is left as it is."""
    db.execute_many(
        """INSERT INTO notes (profile_id, page_id, text, import_id) SELECT ?1, ?2, ?3, ?4
           WHERE ?4 OR NOT EXISTS (SELECT 1 FROM notes WHERE (page_id, profile_id, text) = (?2, ?1, ?3))""",
        [(*note, import_id) for note in notes],
    )


def take_back(db: Database, import_id: int) -> None:
    db.execute("DELETE FROM notes WHERE import_id = ?", [import_id])
