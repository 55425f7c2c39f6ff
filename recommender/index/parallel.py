"""One request's work on several cores. It pays for NumPy's and SciPy's long loops, which release the GIL."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from typing import Any

THREADS = min(cpu_count() or 1, 4)
_helpers = ThreadPoolExecutor(max(THREADS - 1, 1), thread_name_prefix="scan")


def together(tasks: Sequence[Callable[[], Any]]) -> list[Any]:
    """Each task's result. This thread starts on the first, and any helpers that are or become free join in."""
    results: list[Any] = [None] * len(tasks)
    numbers = iter(range(1, len(tasks)))

    def work() -> None:
        for number in numbers:
            results[number] = tasks[number]()

    helpers = [_helpers.submit(work) for _ in range(min(THREADS, len(tasks)) - 1)]
    results[0] = tasks[0]()
    work()
    for helper in helpers:
        if not helper.cancel():  # One that is still waiting behind other work is not waited for.
            helper.result()
    return results
