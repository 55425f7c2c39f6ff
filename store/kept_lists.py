"""Lists as they were shown in the browser."""

from .database import Database


def add(db: Database, profile: int, title: str, address: str, result: str, now: int) -> int:
    sql = "INSERT INTO kept_lists (profile_id, title, address, result, used_at) VALUES (?, ?, ?, ?, ?) RETURNING id"
    return db.value(sql, [profile, title, address, result, now])


def get(db: Database, profile: int, list_id: int) -> tuple[str, str, str, int] | None:
    """A list's title, address, result and time of last use."""
    sql = "SELECT title, address, result, used_at FROM kept_lists WHERE id = ? AND profile_id = ?"
    return db.row(sql, [list_id, profile])


def update(db: Database, list_id: int, now: int, result: str | None = None) -> None:
    db.execute("UPDATE kept_lists SET used_at = ?, result = coalesce(?, result) WHERE id = ?", [now, result, list_id])


def trim(db: Database, profile: int, keep: int) -> None:
    """Remove all but the profile's `keep` most recently used lists."""
    sql = """DELETE FROM kept_lists WHERE id IN (
                 SELECT id FROM kept_lists WHERE profile_id = ? ORDER BY used_at DESC, id DESC LIMIT -1 OFFSET ?)"""
    db.execute(sql, [profile, keep])
