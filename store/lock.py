"""Locks between processes: one crawls a library at a time, and any number may import.

Each is SQLite's lock on an empty file. That works wherever the library does and between the threads of one process,
and unlike a lease it ends the moment its holder is killed, whatever the clock says.
"""

import sqlite3
from collections.abc import Generator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from ..common.errors import StoreError
from .database import PATIENCE
from .library_file import Store

_ALONE, _SHARED = "BEGIN EXCLUSIVE", "BEGIN"
_CRAWL_PATIENCE = 0.1  # outlasts another process's `is_held`


def crawl_lock(library: Path) -> AbstractContextManager[bool]:
    """Yields whether the right to crawl was free and is now ours."""
    return _attempt(_crawl_file(library), _ALONE, _CRAWL_PATIENCE)


def is_held(library: Path) -> bool:
    """Whether some process is crawling."""
    if not _crawl_file(library).exists():
        return False
    with _attempt(_crawl_file(library), _SHARED, 0) as readable:
        return not readable


def importing(store: Store) -> AbstractContextManager[bool]:
    """Show other processes that an import is under way."""
    return _attempt(_import_file(store), _SHARED, PATIENCE)


def between_imports(store: Store) -> AbstractContextManager[bool]:
    """Yields whether no import is under way. If so, none starts until the block ends."""
    return _attempt(_import_file(store), _ALONE, 0)


def _crawl_file(library: Path) -> Path:
    return library.with_name(library.name + ".lock")


def _import_file(store: Store) -> Path:
    store.folder.mkdir(mode=0o700, exist_ok=True)
    return store.folder / "imports.lock"


@contextmanager
def _attempt(file: Path, begin: str, patience: float) -> Generator[bool]:
    try:
        connection = sqlite3.connect(file, timeout=patience, isolation_level=None)
    except sqlite3.Error as error:
        raise StoreError(f"Cannot create {file}; check that its folder is writable") from error
    with closing(connection):
        try:
            for statement in ("PRAGMA journal_mode = off", begin, "SELECT * FROM sqlite_master"):
                connection.execute(statement)
            granted = True
        except sqlite3.Error as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise StoreError(f"Cannot lock {file}: {error}") from error
            granted = False
        yield granted
