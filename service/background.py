"""Work that a server does beside its requests.

A thread only watches for due work. Heavy work runs in a child process that ends with it, so that it never competes with
requests for the interpreter, and all of its memory is given back.
"""

import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from dataclasses import dataclass
from pathlib import Path

from ..common.errors import LikelierError
from ..common.processes import PRELOAD, Workers, preload_for_workers
from ..common.records import OWNER
from ..store.library_file import Store
from .context import Context, Shared

WATCH_SECONDS = 0.5
MAX_RETRY_SECONDS = 300

# The child holds the write lock at times, so it must not be starved as its own workers may be.
_NICENESS = 5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    """`is_due` must be quick. `run` does all that is due, in short transactions, and can be killed at any moment."""

    name: str
    is_due: Callable[[Context], bool]
    run: Callable[[Context], object]
    in_child: bool = True


class Background:
    """Runs the tasks whenever they are due, one at a time. One that fails waits longer each time, and alone."""

    def __init__(self, context: Context, tasks: Sequence[Task]) -> None:
        self._context, self._tasks = context, tasks
        preload_for_workers(None)  # A server would keep the preloaded modules' memory for as long as it runs.
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="background", daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        """End the work at once. What it had not stored is done the next time."""
        self._stopping.set()
        self._thread.join()

    def _watch(self) -> None:
        backoff, waiting = dict.fromkeys(self._tasks, WATCH_SECONDS), dict.fromkeys(self._tasks, 0.0)
        while True:
            for task in self._tasks:
                waiting[task] -= WATCH_SECONDS
                if waiting[task] > 0 or self._stopping.is_set():
                    continue
                try:
                    self._run_if_due(task)
                    backoff[task] = WATCH_SECONDS
                except Exception as error:
                    waiting[task] = backoff[task] = min(2 * backoff[task], MAX_RETRY_SECONDS)
                    message = "%s stopped, and starts again in %.0f s: %s"
                    log.warning(message, task.name, backoff[task], error, exc_info=not isinstance(error, LikelierError))
            if self._stopping.wait(WATCH_SECONDS):
                return

    def _run_if_due(self, task: Task) -> None:
        if not task.is_due(self._context):
            return None
        if not task.in_child:
            task.run(self._context)
            return None
        child = Workers(1, niceness=_NICENESS)
        finished = child.submit(_run_on_file, task.run, self._context.store.path)
        while not finished.done() and not self._stopping.is_set():
            wait([finished], timeout=0.1)
        child.shutdown(wait=(is_done := finished.done()))
        return finished.result() if is_done else None


def _run_on_file(run: Callable[[Context], object], path: Path) -> None:
    import psutil

    preload_for_workers(PRELOAD)
    shared = Shared(Store(path))
    try:
        run(Context(shared, OWNER))
    finally:
        shared.close()
        # As an orphan, the fork server would stay a zombie in a container that has no init.
        for process in psutil.Process().children():
            process.kill()
            process.wait()
