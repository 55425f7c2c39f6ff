"""Which cards a profile has seen and opened."""

from collections.abc import Iterable
from typing import NamedTuple

from ..common.dates import DAY
from .database import Database

MOST_PAGES = 50_000
"""Each profile keeps its events for this many pages, the most recently seen."""


class Events(NamedTuple):
    """All that has happened to one page's card."""

    page_id: int
    seen_at: int
    last_seen_at: int
    days_seen: int
    opened_at: int | None


def record(db: Database, profile: int, seen: Iterable[int], opened: Iterable[int], now: int) -> None:
    """A repeat on the same day changes nothing."""
    db.execute_many(
        f"""INSERT INTO events VALUES (?1, ?2, ?3, ?3, 1, ?4) ON CONFLICT (profile_id, page_id) DO UPDATE SET
                days_seen = days_seen + (last_seen_at / {DAY} != ?3 / {DAY}),
                last_seen_at = iif(last_seen_at / {DAY} != ?3 / {DAY}, ?3, last_seen_at),
                opened_at = coalesce(opened_at, ?4)""",
        [*((profile, page, now, None) for page in seen), *((profile, page, now, now) for page in opened)],
    )
    _drop_oldest(db, profile)


def restore(db: Database, profile: int, rows: Iterable[Events]) -> None:
    """Add exported events, for the pages that have none here."""
    db.execute_many("INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?, ?)", [(profile, *row) for row in rows])
    _drop_oldest(db, profile)


def _drop_oldest(db: Database, profile: int) -> None:
    db.execute(
        """DELETE FROM events WHERE profile_id = ?1 AND page_id IN (
               SELECT page_id FROM events WHERE profile_id = ?1 ORDER BY last_seen_at DESC LIMIT -1 OFFSET ?2)""",
        [profile, MOST_PAGES],
    )


def all_of(db: Database, profile: int) -> list[Events]:
    sql = f"SELECT {', '.join(Events._fields)} FROM events WHERE profile_id = ? ORDER BY seen_at, page_id"
    return list(map(Events._make, db.rows(sql, [profile])))


def count(db: Database, profile: int) -> int:
    """One for each card seen, and one more for each opened."""
    return db.value("SELECT count(*) + count(opened_at) FROM events WHERE profile_id = ?", [profile])


def erase(db: Database, profile: int) -> None:
    db.execute("DELETE FROM events WHERE profile_id = ?", [profile])


def last_seen_before(db: Database, profile: int, moment: int) -> int | None:
    sql = "SELECT max(last_seen_at) FROM events WHERE profile_id = ? AND last_seen_at <= ?"
    return db.value(sql, [profile, moment])


def first_seen_since(db: Database, profile: int, start: int) -> dict[int, int]:
    sql = "SELECT page_id, seen_at FROM events WHERE profile_id = ?1 AND last_seen_at >= ?2 AND seen_at >= ?2"
    return dict(db.rows(sql, [profile, start]))


def counts_by_period(db: Database, profile: int, start: int, seconds: int) -> dict[int, tuple[int, int]]:
    """For each period since `start` that has any, counted from 0: the cards first seen, and how many were opened."""
    sql = """SELECT (seen_at - ?2) / ?3, count(*), count(opened_at) FROM events
             WHERE profile_id = ?1 AND last_seen_at >= ?2 AND seen_at >= ?2 GROUP BY 1"""
    return {period: (seen, opened) for period, seen, opened in db.rows(sql, [profile, start, seconds])}
