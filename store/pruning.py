"""The setting that prunes old pages on a schedule."""

from .database import Database


def schedule(db: Database) -> tuple[int | None, int | None]:
    """The age in days, if one is chosen, and when pages were last pruned by it."""
    return db.row("SELECT days, pruned_at FROM pruning")


def set_schedule(db: Database, days: int | None, pruned_at: int) -> None:
    db.execute("UPDATE pruning SET days = ?, pruned_at = ?", [days, pruned_at])


def note_run(db: Database, now: int) -> None:
    db.execute("UPDATE pruning SET pruned_at = ?", [now])
