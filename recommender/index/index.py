"""The in-memory index, kept level with SQLite whichever process writes."""

import logging
import threading
import time
from collections import deque

import numpy as np

from ...common.errors import StoreError
from ...store import vectors
from ...store.library_file import Store
from . import segments
from .block import Block
from .sentences import Sentences
from .snapshot import Snapshot

_QUICK_TO_CATCH_UP = 30_000
"""In a library with fewer pages, a request always waits for the latest changes."""

_TOO_LARGE_TO_KEEP = 300_000
"""An outdated snapshot of more pages than this is not kept for the sake of cursors."""

_WATCH_EVERY = 1.0
_WATCH_DUTY = 0.1


def numbers(joined: str) -> np.ndarray:
    """The whole numbers that SQLite joined by commas, which is several times quicker than a row for each."""
    return np.fromstring(joined, np.int64, sep=",")


class Index:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._files: dict[str, Block] = {}
        self._current: Snapshot | None = None
        self._recent: deque[Snapshot] = deque(maxlen=1)  # Kept alive for the cursors that point into them.
        self._watcher: threading.Thread | None = None
        self._closed = threading.Event()

    def snapshot(self, needed: np.ndarray | None = None) -> Snapshot:
        """The library as it stands. While `watch` runs, a large one may lag by seconds, but never in `needed` ids."""
        current = self._current
        if current is not None:
            may_lag = self._watcher is not None and len(current) >= _QUICK_TO_CATCH_UP
            if may_lag and (needed is None or (current.rows_of(needed) >= 0).all()):
                return current
            if current.head == vectors.head(self._store.db):
                return current
        return self._catch_up()

    def watch(self) -> None:
        """Catch up in the background from now on, so that no request has to."""
        self.snapshot()
        with self._lock:
            if self._watcher is None:
                self._watcher = threading.Thread(target=self._watch, name="index", daemon=True)
                self._watcher.start()

    def close(self) -> None:
        self._closed.set()
        if self._watcher:
            self._watcher.join()

    def _watch(self) -> None:
        pause = _WATCH_EVERY
        while not self._closed.wait(pause):
            started = time.monotonic()
            try:
                self._catch_up()
            except StoreError as error:
                logging.getLogger(__name__).warning("The index is out of date: %s", error)
            pause = min(max(_WATCH_EVERY, (time.monotonic() - started) / _WATCH_DUTY), 5)

    def _catch_up(self) -> Snapshot:
        with self._lock:
            store, previous = self._store, self._current
            head = vectors.head(store.db)
            if previous is not None and previous.head == head:
                return previous
            if previous is not None and previous.head > head:  # The file was replaced by a backup.
                previous = None
            segments.seal_pending(store)
            with store.db.read():
                head, listed = vectors.head(store.db), vectors.segments(store.db)
                files = {
                    segment.name: self._files.get(segment.name) or segments.load(store, segment) for segment in listed
                }
                lost = {
                    segment: segments.read(store, *segment[:2]) for segment in listed if files[segment.name] is None
                }
                sealed = listed[-1].last_seq if listed else 0
                tail = segments.read(store, max(sealed, previous.head if previous else 0), head)
                current_seqs = numbers(vectors.current_seqs(store.db))
                sentences = Sentences.read(store.db, None if previous is None else previous.sentences)
            for segment, rows in lost.items():
                files[segment.name] = rows
                segments.save(store, segment.after_seq, segment.last_seq, rows)
            self._files = {name: rows for name, rows in files.items() if rows is not None}
            if previous is not None:
                tail = previous.blocks[-1].after(sealed) + tail
                if len(previous) < _TOO_LARGE_TO_KEEP:
                    self._recent.append(previous)
            snapshot = Snapshot(head, [*self._files.values(), tail], sentences, current_seqs, previous)
            if previous is not None and threading.current_thread() is self._watcher:
                snapshot.derive_as(previous)
            self._current = snapshot
            return snapshot
