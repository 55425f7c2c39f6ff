"""The file's format version, and the numbered migrations that raise it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..common.errors import StoreError

if TYPE_CHECKING:
    from .database import Database

APPLICATION_ID = int.from_bytes(b"Lklr")
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
LATEST = len(MIGRATIONS)


def version_of(db: Database) -> int:
    """0 for an empty file. Refuses another program's database, and one from a newer release."""
    if db.value("PRAGMA application_id") != APPLICATION_ID:
        if db.value("SELECT count(*) FROM sqlite_master"):
            raise StoreError(f"{db.path} is not a Likelier library")
        return 0
    version = db.value("PRAGMA user_version")
    if version > LATEST:
        raise StoreError(
            f"{db.path} was written by a newer release of Likelier (format {version}; this one reads up to {LATEST}); "
            "upgrade Likelier to open it"
        )
    return version


def migrate(db: Database) -> None:
    """Call inside a write transaction. The version is read again there, as another process may have got in first."""
    for migration in MIGRATIONS[version_of(db) :]:
        db.executescript(migration.read_text(encoding="utf-8"))
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {LATEST}")
