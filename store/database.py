"""Connections to the library file, and its transactions."""

import sqlite3
import time
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlite_utils

from ..common.errors import StoreError

PATIENCE = 600.0
"""Seconds that a writer waits for its turn. Above the longest transaction, so that no one sees "database is locked"."""

_READ_PATIENCE_MS = 60_000
_POLL = 0.001

Parameters = Sequence[Any] | Mapping[str, Any]


class Busy(StoreError):
    """Another writer did not finish in time."""


class Database(sqlite_utils.Database):
    """One thread's connection. Every change is made inside `write()`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        seconds = _READ_PATIENCE_MS / 1000
        connection = sqlite3.connect(path, timeout=seconds, isolation_level=None, check_same_thread=False)
        self._for_last: list[tuple[str, list[Parameters]]] = []
        super().__init__(connection, execute_plugins=False)
        self.execute("PRAGMA foreign_keys = on")
        self.execute("PRAGMA cache_size = -8000")
        self.execute("PRAGMA wal_autocheckpoint = 4000")
        self.execute("PRAGMA temp_store = memory")
        self.execute("PRAGMA journal_size_limit = 67108864")

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        try:
            return self.conn.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise explained(error, self.path) from error

    def row(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first row, or None."""
        return next(iter(self.rows(sql, parameters)), None)

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first row's first value, or None."""
        return row[0] if (row := self.row(sql, parameters)) else None

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, parameters)]

    def execute_many(self, sql: str, rows: Iterable[Parameters]) -> None:
        self.conn.executemany(sql, rows)

    def execute_last(self, sql: str, rows: Iterable[Parameters]) -> None:
        """As `execute_many`, but just before the transaction commits, in the order asked."""
        self._for_last.append((sql, list(rows)))

    @contextmanager
    def read(self) -> Generator[None]:
        """Several queries that see one state of the library."""
        if self.conn.in_transaction:
            yield
            return
        self.begin()
        try:
            yield
        finally:
            self.rollback()

    @contextmanager
    def write(self, *, durable: bool = True, patience: float = PATIENCE) -> Generator[None]:
        """All or nothing. Inside another `write()` it joins that transaction.

        A `durable` transaction has reached the disk when it ends. The others survive a crash of the process, and a
        power cut may undo them whole, which suits work that can be done again.
        """
        if self.conn.in_transaction:
            yield
            return
        try:
            self.conn.execute(f"PRAGMA synchronous = {'full' if durable else 'normal'}")
            self._take_turn(patience)
            yield
            for sql, rows in self._for_last:
                self.execute_many(sql, rows)
            self.conn.execute("COMMIT")
        except sqlite3.Error as error:
            raise explained(error, self.path) from error
        finally:
            self._for_last.clear()
            self.rollback()

    def vacuum(self) -> None:
        """Rewrite the file, so that it is packed and can shrink in steps from now on. Other writers wait meanwhile."""
        self.rows("PRAGMA auto_vacuum = incremental")
        self.rows("PRAGMA temp_store = file")  # The copy is as large as the library.
        try:
            self.rows("VACUUM")
        finally:
            self.rows("PRAGMA temp_store = memory")

    def checkpoint(self) -> None:
        """Move the write-ahead log into the file and empty it, unless a reader stays in the way."""
        self.rows("PRAGMA busy_timeout = 200")
        try:
            self.rows("PRAGMA wal_checkpoint(truncate)")
        finally:
            self.rows(f"PRAGMA busy_timeout = {_READ_PATIENCE_MS}")

    def _take_turn(self, patience: float) -> None:
        # SQLite's own handler backs off to 100 ms a try, which lets a busy crawl starve a rating.
        deadline = time.monotonic() + patience
        self.conn.execute("PRAGMA busy_timeout = 0")
        try:
            when_free(lambda: self.conn.execute("BEGIN IMMEDIATE"), deadline)
        finally:
            self.conn.execute(f"PRAGMA busy_timeout = {_READ_PATIENCE_MS}")


def when_free(attempt: Callable[[], object], deadline: float) -> None:
    while True:
        try:
            attempt()
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            if time.monotonic() >= deadline:
                raise Busy("Another program is holding the library's write lock; nothing was changed") from error
            time.sleep(_POLL)


def explained(error: OSError | sqlite3.Error, path: Path) -> StoreError:
    if isinstance(error, OSError):
        return StoreError(f"Cannot open the library at {path}: {error.strerror}")
    cause = {
        sqlite3.SQLITE_NOTADB: "is not a Likelier library",
        sqlite3.SQLITE_CORRUPT: "is damaged; restore it from a backup",
        sqlite3.SQLITE_FULL: "cannot be written because the disk is full; nothing was changed",
        sqlite3.SQLITE_READONLY: "cannot be written because it or its folder is read-only",
        sqlite3.SQLITE_CANTOPEN: "cannot be opened; check that it is a file, and that it and its folder are writable",
        sqlite3.SQLITE_IOERR: "cannot be read or written; check that the disk is sound and has room",
    }.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"cannot be used: {error}")
    return StoreError(f"{path} {cause}")
