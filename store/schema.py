"""The file's format version, and the numbered migrations that raise it."""

import importlib
import sqlite3
from pathlib import Path

from ..common.errors import StoreError
from .database import Database

APPLICATION_ID = int.from_bytes(b"Lklr")
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("[0-9]*"))
"""One for each format: a SQL file, or a folder of steps. A step is a SQL file, or a Python module with `run(db)`."""

LATEST = len(MIGRATIONS)

OLDEST_SQLITE = (3, 35, 0)
"""The first release with `RETURNING` and `DROP COLUMN`."""


def check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise StoreError(f"Likelier needs SQLite {needed} or later, and this Python has {sqlite3.sqlite_version}")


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
        for step in sorted(migration.glob("[0-9]*")) if migration.is_dir() else [migration]:
            if step.suffix == ".py":
                importlib.import_module(f".migrations.{migration.name}.{step.stem}", __package__).run(db)
            else:
                _run_script(db, step.read_text(encoding="utf-8"))
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {LATEST}")


def _run_script(db: Database, script: str) -> None:
    """sqlite3's own `executescript` would commit, and that of sqlite-utils takes quadratic time in a statement."""
    statement = ""
    for part in script.split(";"):
        statement += f"{part};"
        if sqlite3.complete_statement(statement):
            db.conn.execute(statement)
            statement = ""
    db.conn.execute(statement)
