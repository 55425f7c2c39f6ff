"""Locks between processes: one crawls a library at a time, and any number may import.

A lock ends the moment its holder is killed, whatever the clock says, and it also holds between threads.
"""

import sqlite3
from collections.abc import Generator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path

from ..common.errors import StoreError
from .database import PATIENCE
from .library_file import Store

_CRAWL_PATIENCE = 0.1  # outlasts another process's `is_held`


def crawl_lock(library: Path) -> AbstractContextManager[bool]:
    """Yields whether the right to crawl was free and is now ours."""
    return _attempt(_crawl_file(library), _CRAWL_PATIENCE, shared=False)


def is_held(library: Path) -> bool:
    """Whether some process is crawling."""
    if not _crawl_file(library).exists():
        return False
    with _attempt(_crawl_file(library), 0, shared=True) as readable:
        return not readable


def importing(store: Store) -> AbstractContextManager[bool]:
    """Show other processes that an import is under way."""
    return _attempt(_import_file(store), PATIENCE, shared=True)


def between_imports(store: Store) -> AbstractContextManager[bool]:
    """Yields whether no import is under way. If so, none starts until the block ends."""
    return _attempt(_import_file(store), 0, shared=False)


def _crawl_file(library: Path) -> Path:
    return library.with_name(library.name + ".lock")


def _import_file(store: Store) -> Path:
    store.folder.mkdir(mode=0o700, exist_ok=True)
    return store.folder / "imports.lock"


@contextmanager
def _attempt(file: Path, patience: float, *, shared: bool) -> Generator[bool]:
    from filelock import ReadWriteLock, Timeout

    with ExitStack() as held:
        try:
            lock = held.enter_context(closing(ReadWriteLock(file, patience, is_singleton=False)))
            held.enter_context(lock.read_lock() if shared else lock.write_lock())
            granted = True
        except Timeout:
            granted = False
        except (OSError, ValueError, sqlite3.Error) as error:
            raise StoreError(f"Cannot lock {file}; check that its folder is writable") from error
        yield granted
