"""The record of each import, and the two moves that make one atomic.

An import stores its pages in many short transactions, so that other writers get their turn, under a holder that is no
account: minus its id. One last transaction gives them their real holders. Undoing an import hides them the same way,
and hidden pages are then swept away in short transactions. Call whatever changes something inside `db.write()`.
"""

import json
from collections.abc import Generator, Iterable
from contextlib import contextmanager
from typing import Any

from ..common.errors import BadInput
from ..common.records import OWNER, PUBLIC
from . import lock, pages
from .database import Database
from .library_file import Store

_SLICE = 5000
_WIDE_CACHE_KB = 100_000
_IS_OWNER_ONLY = "(SELECT owner_only FROM pages WHERE id = page_id)"
_ITS_PAGES = "(SELECT page_id FROM import_pages WHERE import_id = :id AND page_id BETWEEN :low AND :high)"


def begin(db: Database, account: int, name: str, format: str, now: int) -> int:
    sql = "INSERT INTO imports (account_id, name, format, imported_at) VALUES (?, ?, ?, ?)"
    return db.execute(sql, [account, name, format, now]).lastrowid or 0


def finish(db: Database, import_id: int, added: int, known: int, skipped: int) -> None:
    sql = "UPDATE imports SET done = 1, added = ?, known = ?, skipped = ? WHERE id = ?"
    db.execute(sql, [added, known, skipped, import_id])


def history(db: Database, account: int) -> list[Any]:
    return db.rows(
        """SELECT id, name, format, imported_at, added, known, skipped FROM imports
           WHERE account_id = ? AND done ORDER BY id DESC""",
        [account],
    )


def is_open(db: Database, import_id: int) -> bool:
    return bool(db.value("SELECT 1 FROM imports WHERE id = ? AND NOT done", [import_id]))


def find(db: Database, keys: Iterable[str], holder: int) -> dict[str, int]:
    """The page with each key that has one: a public page that the holder may see, else the holder's own."""
    sql = f"""SELECT value, page_id FROM json_each(?1) CROSS JOIN addresses ON addresses.key = value
              WHERE +holder IN (0, ?2) AND (?2 IN ({PUBLIC}, {OWNER}) OR NOT {_IS_OWNER_ONLY}) ORDER BY holder = 0"""
    return dict(db.rows(sql, [json.dumps(list(keys)), holder]))


def add_aliases(db: Database, import_id: int, page: int, keys: Iterable[str]) -> None:
    db.execute_many("INSERT OR IGNORE INTO addresses VALUES (?, ?, ?)", [(key, -import_id, page) for key in keys])


def keep_to_owner(db: Database, page_ids: list[int]) -> None:
    db.execute("UPDATE pages SET owner_only = 1 WHERE id IN (SELECT value FROM json_each(?))", [json.dumps(page_ids)])


def note_pages(db: Database, import_id: int, rows: Iterable[tuple[int, int, int | None]]) -> None:
    """Each row is a page, the holder that it is to have, and the row of the file that names its source."""
    db.execute_many(f"INSERT OR IGNORE INTO import_pages VALUES ({import_id:d}, ?, ?, ?)", rows)


def share_pages(db: Database, import_id: int, page_ids: list[int]) -> None:
    """Note those of the pages that another import brought, so that they stay until both are undone."""
    db.execute(
        """INSERT OR IGNORE INTO import_pages SELECT ?, page_id, holder, source FROM imports CROSS JOIN import_pages
           ON import_id = id AND page_id IN (SELECT value FROM json_each(?)) WHERE done""",
        [import_id, json.dumps(page_ids)],
    )


def note_change(db: Database, import_id: int, kind: str, subject: int, *detail: object) -> None:
    """Record something that the import added, other than a page, a rating or a mark."""
    db.execute("INSERT INTO import_changes VALUES (?, ?, ?, ?)", [import_id, kind, subject, json.dumps(detail)])


def changes(db: Database, import_id: int) -> list[tuple[str, int, list[Any]]]:
    """The latest first, but for those to a profile that has gone."""
    sql = """SELECT kind, subject, detail FROM import_changes WHERE import_id = ?
             AND (kind IN ('source', 'folder') OR subject IN (SELECT id FROM profiles)) ORDER BY rowid DESC"""
    return [(kind, subject, json.loads(detail)) for kind, subject, detail in db.rows(sql, [import_id])]


def sources_of_others(db: Database, import_id: int) -> set[int]:
    """The sources that go when another import is undone."""
    sql = "SELECT subject FROM import_changes JOIN imports ON id = import_id WHERE kind = 'source' AND done AND id != ?"
    return set(db.column(sql, [import_id]))


def disown_source(db: Database, source_id: int) -> None:
    """The person has added the source by hand, so undoing an import no longer removes it."""
    db.execute("DELETE FROM import_changes WHERE kind = 'source' AND subject = ?", [source_id])


def is_profile_blank(db: Database, profile: int) -> bool:
    """Whether a profile has recorded nothing about any page or source, and has no mute."""
    return not any(
        db.value(f"SELECT 1 FROM {table} WHERE profile_id = ? LIMIT 1", [profile])
        for table in ("ratings", "marks", "mutes", "reads", "events", "interest_levels", "source_preferences")
    )


@contextmanager
def attempt(db: Database) -> Generator[None]:
    """A part of the transaction that leaves nothing behind if it is refused."""
    db.execute("SAVEPOINT attempt")
    try:
        yield
    except BadInput:
        db.execute("ROLLBACK TO attempt")
        db.execute("RELEASE attempt")
        raise
    db.execute("RELEASE attempt")


def make_visible(db: Database, import_id: int, sources: dict[int, int | None]) -> None:
    """Give the import's pages their holders, and their sources by the file's rows."""
    db.conn.create_function("source_at", 1, sources.get)
    with _slices(db, import_id) as slices:
        _settle_rivals(db, import_id)
        for names in slices:
            db.execute(
                f"""UPDATE OR IGNORE addresses
                    SET holder = (SELECT holder FROM import_pages WHERE import_id = :id AND page_id = addresses.page_id)
                    WHERE +holder = -:id AND page_id IN {_ITS_PAGES}""",
                names,
            )
            db.execute(
                f"""UPDATE pages SET (holder, source_id) = (
                        SELECT holder, iif(source, source_at(source), NULL) FROM import_pages
                        WHERE import_id = :id AND page_id = pages.id)
                    WHERE id IN {_ITS_PAGES}""",
                names,
            )


@contextmanager
def _slices(db: Database, import_id: int) -> Generator[list[dict[str, int]]]:
    """Parameters for `_ITS_PAGES` that cover the import, with a cache that holds the keys of a large one.

    SQLite keeps in memory all that one statement has overwritten, so no statement may change too much.
    """
    first, last = (
        db.value(f"SELECT {end}(page_id) FROM import_pages WHERE import_id = ?", [import_id]) or 0
        for end in ("min", "max")
    )
    with wide_cache(db):
        yield [{"id": import_id, "low": low, "high": low + _SLICE - 1} for low in range(first, last + 1, _SLICE)]


@contextmanager
def wide_cache(db: Database) -> Generator[None]:
    usual = db.value("PRAGMA cache_size")
    db.execute(f"PRAGMA cache_size = -{_WIDE_CACHE_KB}")
    try:
        yield
    finally:
        db.execute(f"PRAGMA cache_size = {usual}")


def _settle_rivals(db: Database, import_id: int) -> None:
    """A public page absorbs bookmarks of it. A page that was stored while the import ran is kept in place of ours."""
    rivals = db.rows(
        f"""SELECT ours.page_id, ours.holder, pages.id, pages.holder FROM import_pages AS ours
           CROSS JOIN addresses AS mine ON mine.page_id = ours.page_id
           CROSS JOIN addresses AS other ON other.key = mine.key AND other.holder >= 0
           CROSS JOIN pages ON pages.id = other.page_id
           WHERE ours.import_id = ? AND pages.holder >= 0 AND (ours.holder <= {OWNER} OR NOT pages.owner_only)
           ORDER BY pages.holder""",
        [import_id],
    )
    gone: set[int] = set()
    for ours, our_holder, theirs, their_holder in rivals:
        if ours in gone or theirs in gone:
            continue
        if their_holder in (PUBLIC, our_holder):
            pages.merge(db, ours, into=theirs)
            for change in ("UPDATE OR IGNORE addresses SET holder = :holder", "DELETE FROM addresses"):
                names = {"holder": our_holder, "page": theirs, "id": import_id}
                db.execute(f"{change} WHERE page_id = :page AND holder = -:id", names)
            gone.add(ours)
        elif our_holder == PUBLIC:
            pages.merge(db, theirs, into=ours)
            gone.add(theirs)


def tombstone(db: Database, import_id: int) -> int:
    """Take back the import's pages, but for those that are rated, marked, in another import or found by a source.

    A page that stays for another import's rating passes to that import.
    """
    hidden, hidden_pages = 0, f"(SELECT id FROM pages WHERE holder = -:id AND id IN {_ITS_PAGES})"
    with _slices(db, import_id) as slices:
        for names in slices:
            hidden += db.execute(
                f"""UPDATE pages SET holder = -:id, predetermined = 0, source_id = NULL WHERE id IN {_ITS_PAGES}
                    AND (source_id IS NULL
                         OR (SELECT source FROM import_pages WHERE import_id = :id AND page_id = pages.id))
                    AND NOT EXISTS (SELECT 1 FROM imports CROSS JOIN import_pages ON import_id = imports.id
                                    WHERE done AND imports.id != :id AND page_id = pages.id)
                    AND NOT EXISTS (SELECT 1 FROM visits WHERE page_id = pages.id AND source_id NOTNULL)
                    AND {pages.UNCLAIMED}""",
                names,
            ).rowcount
            for table, column in (("addresses", "page_id"), ("visits", "bookmark")):
                db.execute(f"DELETE FROM {table} WHERE {column} IN {hidden_pages}", names)
    db.execute(
        """INSERT OR IGNORE INTO import_pages SELECT theirs.import_id, ours.page_id, holder, NULL
           FROM import_pages AS ours CROSS JOIN ratings USING (page_id)
           CROSS JOIN rating_claims AS theirs ON rating_id = ratings.id
           WHERE ours.import_id = ? AND theirs.import_id NOTNULL""",
        [import_id],
    )
    db.execute("UPDATE imports SET done = 0 WHERE id = ?", [import_id])
    return hidden


def sweep_some(db: Database, import_id: int, limit: int) -> bool:
    """Remove some hidden pages of an import that is not done, or at last its record. Says whether more remains."""
    ids = db.column(
        """SELECT page_id FROM import_pages JOIN imports ON id = import_id
           WHERE import_id = ? AND NOT done ORDER BY page_id LIMIT ?""",
        [import_id, limit],
    )
    if not ids:
        db.execute("DELETE FROM imports WHERE id = ? AND NOT done", [import_id])
        return False
    db.execute("DELETE FROM import_pages WHERE import_id = ? AND page_id <= ?", [import_id, ids[-1]])
    sql = "SELECT id FROM pages WHERE id BETWEEN ? AND ? AND holder = ?"
    pages.remove(db, db.column(sql, [ids[0], ids[-1], -import_id]))
    return True


def abandoned(store: Store) -> list[int]:
    """The imports that were cut short. While any is running there is no telling which, and the answer is none."""
    unfinished = "SELECT id FROM imports WHERE NOT done"
    if not store.db.value(unfinished):
        return []
    with lock.between_imports(store) as idle:
        return store.db.column(unfinished) if idle else []
