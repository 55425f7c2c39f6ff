"""Sources, and the pages that belong to them."""

from dataclasses import fields
from typing import Any

from ..common.addresses import key_of
from ..common.private_addresses import looks_private
from ..common.records import Predetermined
from .crawl_records import Forced, SourceRow
from .database import Database
from .pages import UNCLAIMED

CLOCK_SLACK = 60
"""Something done more than this many seconds from now shows that the clock has gone back."""

_SELECT = f"SELECT {', '.join(field.name for field in fields(SourceRow))} FROM sources"
_DUE = f"NOT paused AND (forced OR due_at <= :now OR checked_at > :now + {CLOCK_SLACK})"


def all_rows(db: Database) -> list[SourceRow]:
    return [SourceRow(*row) for row in db.rows(f"{_SELECT} ORDER BY id")]


def get(db: Database, source_id: int) -> SourceRow | None:
    row = db.row(f"{_SELECT} WHERE id = ?", [source_id])
    return row and SourceRow(*row)


def id_of(db: Database, key: str) -> int | None:
    return db.value("SELECT id FROM sources WHERE key = :key OR moved_key = :key", {"key": key})


def key_for(address: str) -> str:
    return key_of(address, referral=True)


def id_at(db: Database, address: str) -> int | None:
    """The source that was added at this address, or has moved to it."""
    return id_of(db, key_for(address))


def due(db: Database, now: int) -> list[SourceRow]:
    return [SourceRow(*row) for row in db.rows(f"{_SELECT} WHERE {_DUE} ORDER BY id", {"now": now})]


def insert(db: Database, url: str, key: str) -> int:
    sql = "INSERT INTO sources (url, key, private) VALUES (?, ?, ?)"
    return db.execute(sql, [url, key, looks_private(url)]).lastrowid or 0


def update(db: Database, source: SourceRow, **values: Any) -> None:
    """Change the row, and the record of it. An address that gains a key makes the source private."""
    if "url" in values and looks_private(values["url"]) and not looks_private(source.url):
        values["private"] = True
    if values:
        assignments = ", ".join(f"{name} = ?" for name in values)
        db.conn.execute(f"UPDATE sources SET {assignments} WHERE id = ?", [*values.values(), source.id])
    for name, value in values.items():
        setattr(source, name, value)


def learn_title(db: Database, source: SourceRow, title: str) -> None:
    """Note what a source calls itself. That becomes its name only if it has none, even one chosen a moment ago."""
    if title and (title != source.own_title or not source.title):
        db.execute("UPDATE sources SET own_title = ?1, title = coalesce(title, ?1) WHERE id = ?2", [title, source.id])
        source.own_title, source.title = title, source.title or title


def rename_folder(db: Database, folder: str | None, name: str | None) -> int:
    """Say how many sources the folder had."""
    return db.execute("UPDATE sources SET folder = ? WHERE folder = ?", [name, folder]).rowcount


def set_moved_key(db: Database, source_id: int, key: str) -> None:
    db.execute("UPDATE sources SET moved_key = ? WHERE id = ?", [key, source_id])


def make_due(db: Database, source_id: int | None) -> None:
    """One source, or all that are not paused."""
    db.execute("UPDATE sources SET due_at = 0 WHERE id = :id OR :id IS NULL AND NOT paused", {"id": source_id})


def force_all(db: Database, begun_since: int) -> None:
    """Ask for every page of every source. A check begun since then, and not finished, is completed and not repeated."""
    db.execute(
        f"""UPDATE sources SET forced = iif(forced != {Forced.EVERYTHING} AND checked_at >= ?
                AND id IN (SELECT +source_id FROM visits WHERE due_at = 0), {Forced.THE_REST}, {Forced.EVERYTHING})
            WHERE NOT paused""",
        [begun_since],
    )


def delete(db: Database, source_id: int) -> None:
    db.execute("DELETE FROM sources WHERE id = ?", [source_id])


def page_counts(db: Database) -> dict[int, int]:
    """The articles of each source."""
    return dict(db.rows("SELECT source, sum(entries) FROM entry_counts WHERE reader = 0 GROUP BY source"))


def rating_counts(db: Database, account: int, like: int) -> dict[int, tuple[int, int]]:
    """For each source, how many of its pages the account has rated, and how many of those with `like` stars or more."""
    rows = db.rows(
        """SELECT source_id, count(DISTINCT page_id), count(DISTINCT iif(stars >= ?, page_id, NULL))
           FROM profiles CROSS JOIN ratings ON profile_id = profiles.id
                CROSS JOIN pages INDEXED BY sources_by_page ON pages.id = page_id
           WHERE account_id = ? AND source_id IS NOT NULL GROUP BY source_id""",
        [like, account],
    )
    return {source: (rated, liked) for source, rated, liked in rows}


def unname_pages(db: Database, source_id: int) -> None:
    """Return the pages that the source leads to from the predetermined-URL table."""
    db.execute(
        f"""UPDATE pages SET predetermined = {Predetermined.NO} WHERE predetermined = {Predetermined.NAMED} AND id IN (
                SELECT page_id FROM visits WHERE source_id = :id
                UNION SELECT id FROM pages WHERE source_id = :id
                UNION SELECT page_id FROM sources JOIN addresses USING (key) WHERE id = :id)""",
        {"id": source_id},
    )


def release_pages(db: Database, source_id: int) -> list[int]:
    """Give the source's pages to any other source that leads to them, and return the rest."""
    other = "SELECT source_id FROM visits WHERE page_id = pages.id AND source_id != :id"
    sql = f"UPDATE pages SET source_id = ({other}) WHERE source_id = :id AND EXISTS ({other})"
    db.execute(sql, {"id": source_id})
    return db.column("SELECT id FROM pages WHERE source_id = ?", [source_id])


def older_pages(db: Database, cutoff: int) -> list[int]:
    """Public pages published, or else first seen, before the cutoff, which no one has rated, marked or named."""
    sql = "SELECT id FROM pages WHERE holder = 0 AND predetermined != ? AND coalesce(published, first_seen) < ?"
    return db.column(f"{sql} AND {UNCLAIMED}", [Predetermined.NAMED, cutoff])
