"""Opening the library file."""

import os
import sqlite3
import threading
import time
from contextlib import suppress
from pathlib import Path

from . import schema
from .database import PATIENCE, Database, explained, when_free


class Store:
    """The library file, created and migrated on opening, with a connection for each thread that uses it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._connections: dict[threading.Thread, Database] = {}
        self._lock = threading.Lock()
        try:
            self._prepare()
        except BaseException as error:
            self.close()
            if isinstance(error, OSError | sqlite3.Error):
                raise explained(error, path) from error
            raise

    def _prepare(self) -> None:
        schema.check_sqlite()
        if not self.path.exists():
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))
        db = self.db
        with db.read():
            version = schema.version_of(db)
        if version == 0:
            self.path.chmod(0o600)
            when_free(lambda: db.conn.execute("PRAGMA auto_vacuum = incremental"), time.monotonic() + PATIENCE)
        when_free(db.enable_wal, time.monotonic() + PATIENCE)
        if version < schema.LATEST:
            with db.write():
                schema.migrate(db)

    @property
    def db(self) -> Database:
        if not hasattr(self._local, "db"):
            with self._lock:
                for thread in [thread for thread in self._connections if not thread.is_alive()]:
                    self._connections.pop(thread).close()
                self._local.db = self._connections[threading.current_thread()] = Database(self.path)
        return self._local.db

    @property
    def folder(self) -> Path:
        """Where derived files are kept. It can be deleted whenever Likelier is not running."""
        return self.path.with_name(self.path.name + ".cache")

    def close(self) -> None:
        with self._lock:
            self._local = threading.local()
            while self._connections:
                self._connections.popitem()[1].close()
