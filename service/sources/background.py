"""The server's scheduled crawl.

A thread only watches for due work. The crawl itself runs in a child process that ends with it, so that it never
competes with requests for the interpreter, and all of its memory is given back.
"""

import logging
import threading
from concurrent.futures import wait
from pathlib import Path

from ...common.processes import LOW_PRIORITY, Workers
from ...common.records import OWNER
from ...store import lock
from ...store.database import Store
from ..context import Context, Shared
from .crawling import crawl, sources_with_work

WATCH_SECONDS = 0.5
MAX_RETRY_SECONDS = 300

# The coordinator holds the write lock at times, so it must not be starved as its workers may be.
_COORDINATOR_NICENESS = 5

log = logging.getLogger("likelier.crawl")


def _crawl(path: Path) -> None:
    shared = Shared(Store(path))
    try:
        crawl(Context(shared, OWNER), False, None, None, LOW_PRIORITY)
    finally:
        shared.close()


class Background:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="crawl", daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        """End the crawl at once. What it had not stored is fetched by the next one."""
        self._stopping.set()
        self._thread.join()

    def _watch(self) -> None:
        pause = 0.0
        while not self._stopping.wait(pause):
            try:
                db = self._context.db
                if not lock.is_held(db.path) and sources_with_work(db, self._context.now()):
                    self._crawl()
                pause = WATCH_SECONDS
            except Exception as error:
                pause = min(2 * max(pause, WATCH_SECONDS), MAX_RETRY_SECONDS)
                log.warning("The crawl stopped, and starts again in %.0f s: %s", pause, error)

    def _crawl(self) -> None:
        child = Workers(1, niceness=_COORDINATOR_NICENESS)
        try:
            finished = child.submit(_crawl, self._context.store.path)
            while not self._stopping.is_set():
                if wait([finished], timeout=0.1).done:
                    return finished.result()
        finally:
            child.shutdown(wait=False)
