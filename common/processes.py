"""Executors that never hold up an exit: one of threads, and one of worker processes."""

import gc
import logging
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from itertools import chain, islice
from queue import SimpleQueue
from typing import Any, TypeVar

from .errors import LikelierError

MAX_WORKERS = 8
"""About as many as one writer can keep up with."""

LOW_PRIORITY = 19

PRELOAD = "likelier.crawler.engine.preload"
PRELOAD_LANGUAGES = f"{PRELOAD}_languages"
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}

# No file in the working directory is imported, and cleaning up after a killed process is not reported.
_QUIET_AND_SAFE = {"PYTHONSAFEPATH": "1", "PYTHONWARNINGS": "ignore:resource_tracker"}
_GC_THRESHOLD = 50_000  # by default the collector walks the large, lasting caches of words far too often
_BATCH_NICENESS = 12
_MOST_AHEAD, _FEW_JOBS = 24, 2

Label = TypeVar("Label")
Argument = TypeVar("Argument")
Result = TypeVar("Result")

_preloaded: str | None = None


class WorkerDied(LikelierError):
    """A worker process ended during a call, or took too long. The pool goes on with a new one."""


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, MAX_WORKERS)


def preload_for_workers(module: str | None) -> None:
    """Fork later workers from one server process that has imported this module, so that they share its memory.

    That server lasts as long as this process, and its workers import the main script again. So this is for Likelier's
    own short-lived processes. With None, as by default, each worker is a fresh interpreter and imports what it needs.
    """
    global _preloaded
    if module:
        os.environ.update(_QUIET_AND_SAFE | dict(os.environ))
    _preloaded = module if sys.platform == "linux" else None


def expect_many_pages() -> None:
    """If workers are to be forked, start their server now, and with the language model, unless it has started."""
    if _preloaded:
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload([PRELOAD_LANGUAGES, _preloaded, "loky"])
        forkserver.ensure_running()


class Threads(Executor):
    """Daemon threads, started as needed. The standard pool would make Ctrl-C wait for a stalled server."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._calls: SimpleQueue[tuple[Future[Any], Callable[..., Any], Any, Any] | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._idle = threading.Semaphore(0)
        self._lock = threading.Lock()
        self._closed = self._cancelled = False

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        with self._lock:
            if self._closed:
                raise RuntimeError("cannot schedule new futures after shutdown")
            self._calls.put((future, fn, args, kwargs))
            if not self._idle.acquire(blocking=False) and len(self._threads) < self.count:
                self._threads.append(threading.Thread(target=self._work, daemon=True))
                self._threads[-1].start()
        return future

    def _work(self) -> None:
        while call := self._calls.get():
            future, *work = call
            if self._cancelled:
                future.cancel()
            if not future.set_running_or_notify_cancel():
                continue
            try:
                finish, value = future.set_result, self._run(*work)
            except BaseException as error:
                finish, value = future.set_exception, error
            self._idle.release()
            finish(value)
            del call, future, work, finish, value

    def _run(self, fn: Any, args: Any, kwargs: Any) -> Any:
        return fn(*args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        with self._lock:
            self._closed, self._cancelled = True, self._cancelled or cancel_futures
            for _ in self._threads:
                self._calls.put(None)
        for thread in self._threads if wait else ():
            thread.join()

    def __exit__(self, kind: object, *_: object) -> None:
        self.shutdown(wait=kind is None, cancel_futures=kind is not None)


class Workers(Threads):
    """Worker processes, started as needed. One that crashes fails only its own call, and is replaced.

    Workers ignore Ctrl-C and end with their parent. One that spends over `patience` seconds on a call is killed, as
    are all of them by shutting down without waiting.
    """

    def __init__(self, count: int | None = None, *, niceness: int = 0, patience: float | None = None) -> None:
        super().__init__(count or usable_cores())
        self._niceness, self._patience = niceness, patience
        self._workers: dict[int, _Worker] = {}

    def _run(self, fn: Any, args: Any, kwargs: Any) -> Any:
        thread = threading.get_ident()
        with self._lock:
            if self._cancelled:
                raise WorkerDied("The workers were stopped")
            worker = self._workers[thread] = self._workers.get(thread) or _Worker(self._niceness)
        with suppress(BrokenExecutor, TimeoutError):
            future = worker.pool.submit(fn, *args, **kwargs)
            if not isinstance(future.exception(self._patience), BrokenExecutor):
                return future.result()
        if self._workers.pop(thread, None):
            worker.end(kill=True)
        raise WorkerDied("A worker process ended unexpectedly")

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait, cancel_futures=cancel_futures or not wait)
        while self._workers:
            self._workers.popitem()[1].end(kill=not wait)


class _Worker:
    """A loky pool of one process, and a pipe to it. Log records come up the pipe, and its closing ends the process."""

    def __init__(self, niceness: int) -> None:
        from loky import ProcessPoolExecutor
        from loky.backend import get_context

        context: Any = get_context("forkserver" if _preloaded else "loky")
        if _preloaded:
            context.set_forkserver_preload([_preloaded, "loky"])
        ours, self._theirs = context.Pipe()
        setup = self._theirs, niceness, logging.getLogger("likelier").getEffectiveLevel()
        self.pool = ProcessPoolExecutor(
            1, context=context, initializer=_start_worker, initargs=setup, env=ONE_THREAD | _QUIET_AND_SAFE
        )
        threading.Thread(target=_relay_log, args=(ours,), daemon=True).start()

    def end(self, *, kill: bool) -> None:
        self.pool.shutdown(kill_workers=kill)
        self._theirs.close()


class _LogToParent(logging.Handler):
    def __init__(self, parent: Any) -> None:
        super().__init__()
        self._parent = parent

    def emit(self, record: logging.LogRecord) -> None:
        self.format(record)  # which turns the arguments and the traceback into text
        with suppress(OSError):
            self._parent.send(vars(record) | {"msg": record.message, "args": None, "exc_info": None})


def _relay_log(worker: Any) -> None:
    with worker, suppress(EOFError, OSError):
        while record := worker.recv():
            logging.getLogger(record["name"]).handle(logging.makeLogRecord(record))


def _start_worker(parent: Any, niceness: int, log_level: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    if sys.platform != "win32":
        os.nice(niceness)
    gc.set_threshold(_GC_THRESHOLD)
    logging.basicConfig(level=logging.ERROR, handlers=[_LogToParent(parent)], force=True)
    logging.getLogger("likelier").setLevel(log_level)


def _exit_with(parent: Any) -> None:
    """The pipe closes however the parent ends, and that ends the worker even in the middle of a call."""
    with suppress(EOFError, OSError):
        parent.recv()
    os._exit(0)


def in_order(
    function: Callable[[Argument], Result], jobs: Iterable[tuple[Label, Argument]]
) -> Generator[tuple[Label, Result]]:
    """For each label and argument, the label and the result, computed on every core if there are many jobs.

    Only a few jobs are taken ahead of the caller.
    """
    jobs = iter(jobs)
    first = list(islice(jobs, _FEW_JOBS + 1))
    if len(first) <= _FEW_JOBS or usable_cores() == 1:
        yield from ((label, function(argument)) for label, argument in chain(first, jobs))
        return
    # The caller's own work cannot be shared out, so it comes first for a core.
    with Workers(niceness=_BATCH_NICENESS) as pool:
        waiting: deque[tuple[Label, Future[Result]]] = deque()
        for label, argument in chain(first, jobs):
            waiting.append((label, pool.submit(function, argument)))
            # While the workers are starting up, there is time to read further ahead.
            while len(waiting) > 3 * pool.count and (waiting[0][1].done() or len(waiting) > _MOST_AHEAD):
                ready, future = waiting.popleft()
                yield ready, future.result()
        yield from ((label, future.result()) for label, future in waiting)
