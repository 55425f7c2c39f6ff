"""The right to crawl a library, which one process holds at a time.

It is SQLite's lock on an empty file beside the library. That works wherever the library does, and unlike a lease it
ends the moment its holder is killed, whatever the clock says.
"""

import sqlite3
from collections.abc import Generator
from contextlib import closing, contextmanager
from pathlib import Path

from ..common.errors import StoreError

_PATIENCE = 0.1  # outlasts another process's `is_held`


@contextmanager
def crawl_lock(library: Path) -> Generator[bool]:
    """Yields whether the lock was free and is now ours."""
    with _attempt(library, "BEGIN EXCLUSIVE", _PATIENCE) as taken:
        yield taken


def is_held(library: Path) -> bool:
    if not _path(library).exists():
        return False
    with _attempt(library, "PRAGMA schema_version", 0) as readable:
        return not readable


def _path(library: Path) -> Path:
    return library.with_name(library.name + ".lock")


@contextmanager
def _attempt(library: Path, statement: str, patience: float) -> Generator[bool]:
    try:
        connection = sqlite3.connect(_path(library), patience, isolation_level=None)
    except sqlite3.Error as error:
        raise StoreError(f"Cannot create {_path(library)}; check that its folder is writable") from error
    with closing(connection):
        try:
            connection.execute("PRAGMA journal_mode = off")
            connection.execute(statement)
            granted = True
        except sqlite3.Error as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise StoreError(f"Cannot lock {_path(library)}: {error}") from error
            granted = False
        yield granted
