"""Where jobs run: on this machine's threads and worker processes, or on a Dask cluster. Both call `visit`."""

import logging
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from itertools import islice
from typing import Any, Protocol

from ...common.errors import BadInput, LikelierError
from ...common.processes import Threads, Workers, expect_many_pages, usable_cores
from ..fetch.client import disconnect
from ..fetch.http import fetch
from ..jobs import Fetched, FetchOutcome, Job

THREADS = 96
BATCH_SECONDS = 0.5
"""A batch that has fetched for this long hands the rest of its jobs back."""

BACKGROUND_WORKERS = 2
"""For a crawl at low priority, so that a server's memory does not grow with the machine's cores."""

JOINED_PAGES = 16
ANALYSIS_SECONDS = 120
CLUSTER_CONNECT_SECONDS, CLUSTER_EMPTY_SECONDS = 10, 60


def analyse(batch: Sequence[Fetched]) -> list[FetchOutcome]:
    """Imports the readers only in the process that runs it."""
    from ..parse import response

    return response.analyse(batch)


def warm_up() -> None:
    from ..parse import response

    response.warm_up()


def visit(
    jobs: Sequence[Job], analyser: Callable[[Sequence[Fetched]], list[FetchOutcome]] = analyse
) -> list[FetchOutcome]:
    """Fetch one host's jobs in turn and analyse them. The outcomes stop short if the host is slow or says to stop."""
    fetched: list[Fetched] = []
    deadline = time.monotonic() + BATCH_SECONDS
    for job in jobs:
        outcome, body = fetch(job)
        fetched.append((job, outcome, body))
        if time.monotonic() > deadline or (outcome.problem and outcome.problem.cause == "busy" and not job.problem):
            break
    if not any(body or job.needs_analysis(outcome.problem) for job, outcome, body in fetched):
        return [outcome for _, outcome, _ in fetched]
    answered_at = time.monotonic()
    outcomes = analyser(fetched)
    for outcome in outcomes:
        outcome.rested = time.monotonic() - answered_at
    return outcomes


class Runner(Protocol):
    cores: int
    """How many batches can be analysed at once."""

    capacity: int
    """How many tasks may be under way."""

    def submit(self, jobs: Sequence[Job], *, quick: bool) -> Future[list[FetchOutcome]]:
        """`quick` says that the host answers at once, so that waiting for it would not idle a core."""
        ...

    def expect_pages(self) -> None:
        """Many pages are about to come."""

    def check(self) -> None:
        """Raise if the work under way can no longer finish."""

    def close(self) -> None: ...


class Local(Runner):
    """Threads wait for slow hosts, and no process starts until there is something to analyse."""

    def __init__(self, niceness: int = 0) -> None:
        self._threads = Threads(THREADS)
        count = min(usable_cores(), BACKGROUND_WORKERS) if niceness else usable_cores()
        self._workers = Workers(count=count, niceness=niceness, patience=ANALYSIS_SECONDS)
        self._couriers = Threads(self._workers.count)
        self._waiting: deque[tuple[Sequence[Fetched], Future[list[FetchOutcome]]]] = deque()
        self._warm = False
        self.cores, self.capacity = self._workers.count, THREADS

    def submit(self, jobs: Sequence[Job], *, quick: bool) -> Future[list[FetchOutcome]]:
        if quick:
            return self._workers.submit(visit, jobs)
        return self._threads.submit(visit, jobs, self._analyse)

    def _analyse(self, batch: Sequence[Fetched]) -> list[FetchOutcome]:
        """What several threads fetch while the workers are busy goes to one of them together, which costs far less."""
        if any(job.crashes for job, _, _ in batch):
            return self._workers.submit(analyse, batch).result()
        outcomes: Future[list[FetchOutcome]] = Future()
        self._waiting.append((batch, outcomes))
        self._couriers.submit(self._analyse_waiting)
        return outcomes.result()

    def _analyse_waiting(self) -> None:
        taken = []
        with suppress(IndexError):
            while sum(len(batch) for batch, _ in taken) < JOINED_PAGES:
                taken.append(self._waiting.popleft())
        try:
            joined = [fetched for batch, _ in taken for fetched in batch]
            results = iter(self._workers.submit(analyse, joined).result() if joined else ())
        except BaseException as error:
            for _, outcomes in taken:
                outcomes.set_exception(error)
        else:
            for batch, outcomes in taken:
                outcomes.set_result(list(islice(results, len(batch))))

    def expect_pages(self) -> None:
        expect_many_pages()
        for _ in range(0 if self._warm else min(self.cores, 2)):
            self._workers.submit(warm_up)
        self._warm = True

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._workers.shutdown(wait=False, cancel_futures=True)
        self._couriers.shutdown(wait=False)
        disconnect()


async def _greet(address: str) -> None:
    """A Dask client that fails to connect hangs when it is collected, so the address is tried without one first."""
    from distributed import Security, rpc

    security = Security().get_connection_args("client")
    async with rpc(address, timeout=CLUSTER_CONNECT_SECONDS, connection_args=security) as scheduler:
        await scheduler.identity()


class Cluster(Runner):
    """A Dask scheduler, which runs a lost worker's tasks again elsewhere."""

    def __init__(self, address: str) -> None:
        import asyncio

        try:
            from distributed import Client
        except ImportError:
            raise BadInput("Crawling on a cluster needs Dask: pip install 'likelier[cluster]'") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            asyncio.run(asyncio.wait_for(_greet(address), CLUSTER_CONNECT_SECONDS))
            self._client = Client(address, timeout=CLUSTER_CONNECT_SECONDS, set_as_default=False)
        except Exception:
            raise BadInput(f"No Dask scheduler answers at {address[:200]!r}") from None
        self._executor: Executor = self._client.get_executor(pure=False)
        self._staffed_at = time.monotonic()
        try:
            self._client.run(warm_up)
            self.check()
        except Exception as error:
            self.close()
            raise BadInput(f"The cluster's workers cannot run this release of Likelier: {error!r}") from None

    def submit(self, jobs: Sequence[Job], *, quick: bool) -> Future[list[FetchOutcome]]:
        return self._executor.submit(visit, jobs)

    def check(self) -> None:
        if self._client.status != "running":
            raise LikelierError("The connection to the Dask scheduler was lost; finished work is kept")
        threads: Any = self._client.nthreads()
        if threads:
            self._staffed_at = time.monotonic()
        elif time.monotonic() - self._staffed_at > CLUSTER_EMPTY_SECONDS:
            raise LikelierError("The Dask cluster has no workers; finished work is kept")
        self.cores, self.capacity = max(len(threads), 1), 4 * max(sum(threads.values()), 1)

    def close(self) -> None:
        self._client.close()
