"""Fetched images on disk. The least recently used go first."""

import hashlib
import logging
import os
import secrets
import threading
import time
from contextlib import suppress
from pathlib import Path

MAX_BYTES = 200 * 10**6
RETRY_SECONDS = 300
"""For how long a failure is remembered."""

_BLOCK = 4096  # The least that a file counts for, which also bounds their number.

log = logging.getLogger(__name__)


class ImageCache:
    """A file for each key. An empty file records a failure."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._room = 0
        """How many bytes can be added before the folder must be measured again."""

    def get(self, key: str) -> bytes | None:
        path, now = self._path(key), time.time()
        try:
            if not (data := path.read_bytes()):
                return b"" if 0 <= now - path.stat().st_mtime < RETRY_SECONDS else None
            os.utime(path, (now, now))
        except OSError:
            return None
        return data

    def put(self, key: str, data: bytes) -> None:
        """A cache that cannot be written only makes images slower."""
        draft, now = self._folder / f"{secrets.token_hex(8)}.part", time.time()
        try:
            for folder in self._folder.parent, self._folder:
                folder.mkdir(mode=0o700, exist_ok=True)
            with self._lock:
                self._make_room(max(len(data), _BLOCK))
                draft.write_bytes(data)
                os.utime(draft, (now, now))
                draft.replace(self._path(key))
        except OSError as error:
            log.warning("An image could not be cached: %s", error.strerror)
            with suppress(OSError):
                draft.unlink()

    def _make_room(self, size: int) -> None:
        """Free a tenth more than is needed, so that the folder is seldom measured."""
        if size > self._room:
            files = sorted(
                (entry.stat().st_mtime, entry.stat().st_size, entry.path) for entry in os.scandir(self._folder)
            )
            self._room = MAX_BYTES - sum(max(held, _BLOCK) for _, held, _ in files)
            for _, held, path in files:
                if self._room >= size + MAX_BYTES // 10:
                    break
                Path(path).unlink(missing_ok=True)
                self._room += max(held, _BLOCK)
        self._room -= size

    def _path(self, key: str) -> Path:
        return self._folder / hashlib.sha256(key.encode(errors="replace")).hexdigest()
