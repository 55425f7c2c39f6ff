"""Handing the frontier's ready addresses to a runner, each host at its own pace."""

import itertools
import math
import time
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import NamedTuple

from ...store import frontier, hosts
from ...store.crawl_records import FrontierRow, Task
from ...store.database import Database
from .. import options
from ..jobs import POSTPONED, FetchOutcome, Job, Problem
from ..urls.parsed import parse
from .host_queue import HostQueue
from .host_state import Host
from .permissions import SourcePermissions
from .runners import Runner
from .screening import Screening

BATCH = 16
MAX_CLAIMED = 1024
MAX_WAIT = 60
"""A longer wait than this, and than the owner's own delay, is stored as a due time for a later crawl."""

MAX_CRASHES = 2
_IDLE_SECONDS = 10

_CRASHED = Problem("failed", "The worker that read it crashed")


class _Task(NamedTuple):
    host: Host
    jobs: list[Job]
    future: Future[list[FetchOutcome]]


class Dispatcher:
    def __init__(self, db: Database, permissions: SourcePermissions, screening: Screening, runner: Runner) -> None:
        self._db, self._permissions, self._runner = db, permissions, runner
        self._screening = screening
        self._hosts: dict[str, Host] = {}
        self._queue = HostQueue()
        self._landed: SimpleQueue[_Task] = SimpleQueue()
        self._tasks = 0
        self._backlog: dict[str, int] = {}
        self._new_pages: Counter[int | None] = Counter()
        self.unsaved: set[Host] = set()
        self._new_robots: dict[str, str] = {}
        self.results: deque[tuple[Job, FetchOutcome]] = deque()
        """What waits to be recorded. Each stays claimed until `release` or `resume` is called for it."""

    @property
    def busy(self) -> bool:
        return bool(self._tasks or self._queue or self.results)

    @property
    def waits_for_results(self) -> bool:
        """Whether workers will be idle until the results are recorded, which makes room and finds more work."""
        return self._tasks < self._runner.cores or len(self.results) >= BATCH * self._runner.cores

    def look_for_work(self) -> None:
        hosts_ready = frontier.ready_hosts(self._db)
        ready = self._backlog = {name: count for name, _, count in hosts_ready}
        self._queue.rank({name: rank for name, rank, _ in hosts_ready})
        for name in [*ready, *(name for name, host in self._hosts.items() if host.hops)]:
            self._queue.wake(name)
        long_ago = time.monotonic() - _IDLE_SECONDS
        for name, host in list(self._hosts.items()):
            in_use = name in ready or host.claims.rows or host.hops or host.requests or host in self.unsaved
            if not in_use and host.answered_at < long_ago:
                del self._hosts[name]

    def forget_failures(self, name: str) -> None:
        if name in self._hosts:
            self._hosts[name].forget_failures()

    def _host(self, name: str) -> Host:
        if name not in self._hosts:
            self._hosts[name] = Host(self._db, name)
        return self._hosts[name]

    @property
    def _has_room(self) -> bool:
        return self._tasks < self._runner.capacity and len(self.results) < 4 * BATCH * self._runner.cores

    def dispatch(self) -> None:
        while self._has_room and (name := self._queue.take()):
            if not (host := self._host(name)).reading_robots:
                self._serve(host)

    def _serve(self, host: Host) -> None:
        """Start what the host has room for. Jobs that need no request do not wait for its delay."""
        if host.requests and host.page_gap:
            return
        quick = host.is_quick
        lanes = (2 * self._runner.cores if quick else host.connections) - host.requests
        room = max(lanes, 0) * (BATCH if quick else 1)
        online: list[Job] = []
        offline: list[Job] = []
        for job in self._candidates(host, max(room, BATCH)) if room else ():
            job, gap = self._screening.screened(host, job)
            if not job.problem:
                if len(online) >= room or ((gap or job.for_robots) and (host.requests or online)):
                    break
                if self._store_feed_texts_first(host) or not self._has_rested(host, job, gap):
                    break
            if job.for_robots:
                host.reading_robots = True
                self._submit(host, [job], quick=False)
                break
            self._claim(host, job)
            if job.crashes:
                self._submit(host, [job], quick=False)
                break
            (offline if job.problem else online).append(job)
            if gap and not job.problem:
                quick = False
                break
        for lane in range(min(lanes, len(online))):
            self._submit(host, online[lane::lanes], quick=quick)
        self._settle(host, offline)

    def _store_feed_texts_first(self, host: Host) -> bool:
        """Entries whose feed seems to have their whole text do not wait for a slow host. Says whether it had any."""
        if host.page_gap <= options.DEFAULT_DELAY and host.page_gap * self._backlog.get(host.name, 0) <= MAX_WAIT:
            return False
        jobs = []
        for job in self._new_jobs(host, BATCH, Task.WHOLE_ENTRY):
            self._claim(host, job)
            jobs.append(job if job.problem else replace(job, problem=POSTPONED))
        if jobs:
            self._settle(host, jobs)
            self._queue.wake(host.name)
        return bool(jobs)

    def _settle(self, host: Host, jobs: list[Job]) -> None:
        if jobs and host.hops:
            self._queue.wake(host.name)
        needs_text = [job.needs_analysis(job.problem) for job in jobs]
        self.results += [
            (job, FetchOutcome(job.problem)) for job, needs in zip(jobs, needs_text, strict=True) if not needs
        ]
        if described := list(itertools.compress(jobs, needs_text)):
            self._submit(host, described, quick=False)

    def _candidates(self, host: Host, count: int) -> Iterator[Job]:
        yield from list(host.hops)[:count]
        yield from self._new_jobs(host, count)

    def _ready_rows(self, host: Host, count: int, task: Task | None) -> Iterator[FrontierRow]:
        """A host with a delay mostly takes one job at a time, so its other rows are read only if they are asked for."""
        claimed = host.claims.rows
        first = frontier.ready(self._db, host.name, min(count, 1) if host.page_gap else count, claimed, task)
        yield from first
        if len(first) == 1 < count:
            yield from frontier.ready(self._db, host.name, count - 1, [*claimed, first[0].id], task)

    def _new_jobs(self, host: Host, count: int, task: Task | None = None) -> Iterator[Job]:
        for visit in self._ready_rows(host, min(count, MAX_CLAIMED - len(host.claims.rows)), task):
            source = self._permissions.source_of(visit)
            if source and visit.role != "root" and visit.is_unread and source.spent >= options.page_limit(source):
                with self._db.write(durable=False):
                    frontier.skip_unread(self._db, source.id)
                self._queue.wake(host.name)
                return
            if source and visit.is_new_page and source.spent + self._new_pages[source.id] >= options.page_limit(source):
                continue
            if not host.claims.hold_up(visit):
                yield self._screening.job(visit)

    def _has_rested(self, host: Host, job: Job, gap: float) -> bool:
        """If not, the host is woken later, or its work is left for a later crawl."""
        wait = max(host.answered_at + gap - time.monotonic(), host.hold)
        if wait <= 0:
            return True
        if host.hold or (wait > max(MAX_WAIT, self._permissions.delay(job.visit, parse(job.url))) and not job.hops):
            with self._db.write(durable=False):
                frontier.defer_host(self._db, host.name, int(time.time()), math.ceil(time.time() + wait))
            for waiting in [waiting for waiting in host.hops if not waiting.hops]:
                host.hops.remove(waiting)
                self.release(waiting)
        else:
            self._queue.wake(host.name, time.monotonic() + wait)
        return False

    def _claim(self, host: Host, job: Job) -> None:
        visit = job.visit
        if host.hops and host.hops[0].visit.id == visit.id:
            host.hops.popleft()
        else:
            host.claims.add(visit)
            self._new_pages[visit.source_id] += visit.is_new_page

    def release(self, job: Job) -> None:
        """The job's row has been recorded, or is to be taken from the frontier again."""
        visit = self._hosts[job.visit.host].claims.pop(job.visit.id)
        self._new_pages[visit.source_id] -= visit.is_new_page
        self._queue.wake(visit.host)

    def resume(self, job: Job) -> None:
        """Go on with a claimed job, at the address that it now has."""
        host = self._host(parse(job.url).host)
        host.hops.append(job)
        self._queue.wake(host.name)

    def _submit(self, host: Host, jobs: list[Job], *, quick: bool) -> None:
        self._tasks += 1
        host.requests += not jobs[0].problem
        future = self._runner.submit(jobs, quick=quick)
        future.add_done_callback(lambda future: self._landed.put(_Task(host, jobs, future)))

    def collect(self, longest: float) -> None:
        """Take in finished tasks. Wait for one, but no longer than `longest`, or than until a host's delay ends."""
        if self._has_room:
            longest = min(longest, self._queue.wait())
        try:
            self._land(self._landed.get(timeout=longest))
            while True:
                self._land(self._landed.get_nowait())
        except Empty:
            return

    def _land(self, task: _Task) -> None:
        host, jobs, future = task
        self._tasks -= 1
        host.requests -= not jobs[0].problem
        self._queue.wake(host.name)
        if future.cancelled() or future.exception():
            self._runner.check()
            return self._retry(task)
        outcomes = future.result()
        if not jobs[0].problem:
            self.unsaved.add(host)
            for outcome in outcomes:
                host.learn(outcome)
        if jobs[0].for_robots:
            return self._land_robots(host, jobs[0], outcomes[0])
        self.results += zip(jobs, outcomes, strict=False)
        for job in jobs[len(outcomes) :]:
            self.resume(job)
        return None

    def _land_robots(self, host: Host, job: Job, outcome: FetchOutcome) -> None:
        host.reading_robots = False
        origin = parse(job.url).origin
        if outcome.problem and outcome.problem.cause == "private":
            # Another source may be allowed there, so this says nothing about the host.
            self._claim(host, job)
            return self._settle(host, [replace(job, for_robots=False, problem=outcome.problem)])
        host.learn_robots(origin, outcome)
        if not outcome.problem:
            self._new_robots[origin] = outcome.robots
        return None

    def _retry(self, task: _Task) -> None:
        """After a crash, each job of the task goes again by itself, so that only the page to blame is given up."""
        host, jobs, _ = task
        host.answered_at = time.monotonic()
        if jobs[0].for_robots:
            return self._land_robots(host, jobs[0], FetchOutcome(_CRASHED))
        for job in jobs:
            if job.crashes < MAX_CRASHES:
                self.resume(replace(job, crashes=job.crashes + 1))
            elif job.problem:
                self.results.append((job, FetchOutcome(_CRASHED)))
            else:
                self.resume(replace(job, problem=_CRASHED))
        return None

    def save(self) -> None:
        """Inside a transaction: store what has been learnt about hosts."""
        while self._new_robots:
            hosts.put_robots(self._db, *self._new_robots.popitem(), int(time.time()))
        while self.unsaved:
            self.unsaved.pop().save()
