"""Executors that never hold up an exit: one of threads, and one of processes.

The standard process pool re-imports the caller's script, breaks for good when one worker dies, and leaves its workers
behind when the parent is killed. These workers are plain child processes that read pickled calls from a pipe.
"""

import faulthandler
import gc
import json
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

from .errors import LikelierError

MAX_WORKERS = 8
"""About as many as one writer can keep up with."""

LOW_PRIORITY = 19

_GC_THRESHOLD = 50_000  # by default the collector walks the large, lasting caches of words far too often
_START = (
    "import sys, json; sys.path[:] = json.loads(sys.argv[1]); "
    f"from {__name__} import _serve; _serve(int(sys.argv[2]), float(sys.argv[3]))"
)
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
# glibc is to keep the memory that one page freed for the next, in huge pages. Other systems ignore this.
_FEWER_PAGE_FAULTS = {
    "GLIBC_TUNABLES": "glibc.malloc.trim_threshold=33554432:glibc.malloc.mmap_threshold=8388608:glibc.malloc.hugetlb=1"
}


class WorkerDied(LikelierError):
    """A worker process ended during a call. The pool goes on with a new one."""


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, MAX_WORKERS)


class Threads(Executor):
    """Daemon threads, started as needed, so that Ctrl-C does not wait for a stalled server."""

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
    """A pool of processes, started as needed, for functions that can be imported by name.

    Workers ignore Ctrl-C and end with their parent. One that spends over `patience` seconds on a call is ended.
    Shutting down without waiting kills them.
    """

    def __init__(self, count: int | None = None, *, niceness: int = 0, patience: float = 0) -> None:
        super().__init__(count or usable_cores())
        self._command = [sys.executable, "-P", "-c", _START, json.dumps([*map(str, sys.path)])]
        self._command += [str(niceness), str(patience)]
        self._low = niceness > 0
        self._processes: dict[int, subprocess.Popen[Any]] = {}

    def _process(self) -> subprocess.Popen[Any]:
        with self._lock:
            if self._cancelled:
                raise WorkerDied("The workers were stopped")
            process = self._processes.get(threading.get_ident())
            if process is None or process.poll() is not None:
                options: dict[str, Any] = {"process_group": 0}
                if sys.platform == "win32":
                    priority = subprocess.BELOW_NORMAL_PRIORITY_CLASS * self._low
                    options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | priority}
                options["env"] = _FEWER_PAGE_FAULTS | dict(os.environ) | _ONE_THREAD
                process = subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
                self._processes[threading.get_ident()] = process
            return process

    def _run(self, fn: Any, args: Any, kwargs: Any) -> Any:
        call = pickle.dumps((fn, args, kwargs))
        process = self._process()
        assert process.stdin and process.stdout
        try:
            _send(process.stdin, call)
            answer = _receive(process.stdout)
        except (OSError, EOFError, ValueError):
            _end(process)
            raise WorkerDied("A worker process ended unexpectedly") from None
        succeeded, value = pickle.loads(answer)
        if succeeded:
            return value
        raise value

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait, cancel_futures=cancel_futures or not wait)
        while self._processes:
            _end(self._processes.popitem()[1])


def _end(process: subprocess.Popen[Any]) -> None:
    process.kill()
    process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8))
    pipe.write(message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(8))
    if not size or len(message := pipe.read(size)) < size:
        raise EOFError
    return message


def _serve(niceness: int, patience: float) -> None:
    """A worker's life. The pipes leave the standard streams, where a stray `print` would garble them."""
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    if sys.platform != "win32":
        os.nice(niceness)
    gc.set_threshold(_GC_THRESHOLD)
    waiting: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(calls, waiting), daemon=True).start()
    while call := waiting.get():
        if patience:
            faulthandler.dump_traceback_later(patience, file=nowhere, exit=True)
        try:
            fn, args, kwargs = pickle.loads(call)
            answer = pickle.dumps((True, fn(*args, **kwargs)))
        except Exception as error:
            answer = pickle.dumps((False, error))
        faulthandler.cancel_dump_traceback_later()
        with suppress(OSError):
            _send(answers, answer)


def _listen(calls: IO[bytes], waiting: SimpleQueue[bytes]) -> None:
    """The pipe closes however the parent ends, and that ends the worker even in the middle of a call."""
    try:
        while True:
            waiting.put(_receive(calls))
    finally:
        os._exit(0)
