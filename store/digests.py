"""Each profile's digest: where and when it is mailed, and how the last attempt went."""

from typing import Any, NamedTuple

from .database import Database


class DigestRow(NamedTuple):
    address: str
    weekday: int | None
    hour: int
    home: str
    due_at: int | None
    sent_at: int | None
    last_page: int
    failures: int
    error: str | None


def get(db: Database, profile: int) -> DigestRow | None:
    row = db.row(f"SELECT {', '.join(DigestRow._fields)} FROM digests WHERE profile_id = ?", [profile])
    return row and DigestRow(*row)


def put(db: Database, profile: int, address: str, weekday: int | None, hour: int, home: str, due_at: int) -> None:
    db.execute(
        """INSERT INTO digests (profile_id, address, weekday, hour, home, due_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
           ON CONFLICT (profile_id) DO UPDATE
           SET address = ?2, weekday = ?3, hour = ?4, home = ?5, due_at = ?6, failures = 0, error = NULL""",
        [profile, address, weekday, hour, home, due_at],
    )


def update(db: Database, profile: int, **values: Any) -> None:
    assignments = ", ".join(f"{name} = ?" for name in values)
    db.execute(f"UPDATE digests SET {assignments} WHERE profile_id = ?", [*values.values(), profile])


def postpone(db: Database, profile: int, due_at: int) -> None:
    """Set when a digest is next due, unless it has been stopped."""
    db.execute("UPDATE digests SET due_at = ? WHERE profile_id = ? AND due_at IS NOT NULL", [due_at, profile])


def due(db: Database, now: int) -> list[tuple[int, str]]:
    """The account and the name of each profile whose digest is due."""
    return db.rows("SELECT account_id, name FROM digests JOIN profiles ON id = profile_id WHERE due_at <= ?", [now])
