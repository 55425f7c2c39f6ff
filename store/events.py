"""Which cards a profile has seen and opened."""

from collections.abc import Iterable

from ..common.dates import DAY
from .database import Database

MOST_PAGES = 50_000
"""Each profile keeps its events for this many pages, the most recently seen."""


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


def _drop_oldest(db: Database, profile: int) -> None:
    db.execute(
        """DELETE FROM events WHERE profile_id = ?1 AND page_id IN (
               SELECT page_id FROM events WHERE profile_id = ?1 ORDER BY last_seen_at DESC LIMIT -1 OFFSET ?2)""",
        [profile, MOST_PAGES],
    )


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
