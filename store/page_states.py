"""A profile's rows about pages, other than ratings and marks, as an export holds them and an import restores them."""

from collections.abc import Iterable, Sequence
from typing import Any

from .database import Database
from .page_filter import VISIBLE_TO_PROFILE

TABLES = {
    "read": ("reads", ["read_at"]),
    "events": ("events", ["seen_at", "last_seen_at", "days_seen", "opened_at"]),
    "interest": ("interest_levels", ["level"]),
    "pick": ("predetermined_picks", []),
}
"""Each kind's table, and its columns beside the profile and the page."""


def of(db: Database, kind: str, profile: int) -> list[Any]:
    """Each row is a page and its columns."""
    table, columns = TABLES[kind]
    sql = f"""SELECT {", ".join(["page_id", *columns])} FROM {table}
              WHERE profile_id = :profile AND {VISIBLE_TO_PROFILE} ORDER BY page_id"""
    return db.rows(sql, {"profile": profile})


def add(db: Database, kind: str, profile: int, row: Sequence[object]) -> bool:
    """Add a row unless its page has one, and say whether it did."""
    table, columns = TABLES[kind]
    sql = f"INSERT OR IGNORE INTO {table} ({', '.join(['profile_id', 'page_id', *columns])})"
    return bool(db.conn.execute(f"{sql} VALUES (?{', ?' * len(row)})", [profile, *row]).rowcount)


def remove_unchanged(db: Database, kind: str, profile: int, rows: Iterable[Sequence[object]]) -> None:
    table, columns = TABLES[kind]
    same = " AND ".join(f"{column} IS ?" for column in ["profile_id", "page_id", *columns])
    db.execute_many(f"DELETE FROM {table} WHERE {same}", ([profile, *row] for row in rows))
