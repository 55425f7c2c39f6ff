"""What is remembered about hosts: their robots.txt, and when they may be asked again."""

from .database import Database


def robots(db: Database, origin: str) -> tuple[str, int] | None:
    """The rules, and when they were read."""
    return db.row("SELECT rules, read_at FROM robots WHERE origin = ?", [origin])


def put_robots(db: Database, origin: str, rules: str, now: int) -> None:
    db.execute("INSERT OR REPLACE INTO robots VALUES (?, ?, ?)", [origin, rules, now])


def forget_robots(db: Database, origin: str) -> None:
    db.execute("DELETE FROM robots WHERE origin = ?", [origin])


def state(db: Database, host: str) -> tuple[float, int, int] | None:
    """When the host was last asked, until when it has told us to wait, and its slowdown."""
    return db.row("SELECT asked_at, hold_until, slowdown FROM hosts WHERE host = ?", [host])


def put_state(db: Database, host: str, asked_at: float, hold_until: int, slowdown: int) -> None:
    db.conn.execute("INSERT OR REPLACE INTO hosts VALUES (?, ?, ?, ?)", [host, asked_at, hold_until, slowdown])


def forget_before(db: Database, cutoff: int) -> None:
    db.execute("DELETE FROM robots WHERE read_at < ?", [cutoff])
    db.execute("DELETE FROM hosts WHERE asked_at < ?", [cutoff])
