"""One host's state during a crawl: how soon, and how much at once, it may be asked. Times here are monotonic."""

import math
import statistics
import time
from collections import deque

from ...store import hosts
from ...store.database import Database
from ...store.sources import CLOCK_SLACK
from ..fetch.robots import ROBOTS_LIFE, Rules
from ..jobs import FetchOutcome, Job, Problem
from ..schedule import FIRST_RETRY, HOUR, MINUTE
from .claims import Claims

MAX_SLOWDOWN = 6
RECOVERY = 10
"""So many good answers in a row undo one step of slowdown."""

MISSES = 10
"""After so many failures to connect in a row, a host is left alone for a while."""

QUICK, SLOW = 0.005, 0.05
"""Seconds to the first byte. Below the one, a host is fetched in batches; above the other, on more connections."""


class Host:
    def __init__(self, db: Database, name: str) -> None:
        self._db, self.name = db, name
        self.claims = Claims()
        self.hops: deque[Job] = deque()
        """Jobs that were redirected here, or handed back."""

        self.requests = 0
        self.reading_robots = False
        self.page_gap = 0.0
        """The gap that its pages need, as last found."""

        self.answered_at = self._held_until = -math.inf
        self._slowdown = self._good = self._misses = 0
        self._latencies: deque[float] = deque(maxlen=9)
        self._robots: dict[str, tuple[Rules | Problem, float]] = {}
        self._down: tuple[Problem, float] | None = None
        self._load()

    def _load(self) -> None:
        if (row := hosts.state(self._db, self.name)) and (age := time.time() - row[0]) > -CLOCK_SLACK:
            self.answered_at = time.monotonic() - max(age, 0)
            self._held_until = self.answered_at + row[1] - row[0]
            self._slowdown = max(row[2] - int(age / HOUR), 0)

    def save(self) -> None:
        if self.answered_at > -math.inf:
            offset, hold = time.time() - time.monotonic(), self.hold
            hold_until = math.ceil(time.time() + hold) if hold else 0
            hosts.put_state(self._db, self.name, self.answered_at + offset, hold_until, self._slowdown)

    @property
    def hold(self) -> float:
        """How many more seconds the host has told us to stay away."""
        return max(self._held_until - time.monotonic(), 0)

    @property
    def outage(self) -> Problem | None:
        return self._down[0] if self._down and time.monotonic() < self._down[1] else None

    @property
    def _latency(self) -> float | None:
        return statistics.median(self._latencies) if len(self._latencies) > 4 else None

    @property
    def is_quick(self) -> bool:
        """Whether two of the last nine latencies are under `QUICK`, and their median is under `SLOW`."""
        return sum(latency < QUICK for latency in self._latencies) >= 2 and (self._latency or SLOW) < SLOW

    @property
    def connections(self) -> int:
        """For a host with no delay. A small server's backlog holds about five, and more gain nothing nearby."""
        return 16 if (self._latency or 0) > SLOW else 5

    def gap(self, delay: float, rules: Rules | None) -> float:
        """The seconds between one answer and the next request."""
        return max(delay, rules.delay if rules else 0) + (2**self._slowdown // 2)

    def robots(self, origin: str) -> Rules | Problem | None:
        """The rules, or why they cannot be had, or None if they must be fetched."""
        if origin in self._robots and time.monotonic() < self._robots[origin][1]:
            return self._robots[origin][0]
        if (row := hosts.robots(self._db, origin)) and -CLOCK_SLACK < (age := time.time() - row[1]) < ROBOTS_LIFE:
            self._robots[origin] = Rules(row[0]), time.monotonic() + ROBOTS_LIFE - age
            return self._robots[origin][0]
        return None

    def learn_robots(self, origin: str, outcome: FetchOutcome) -> None:
        if not (problem := outcome.problem):
            self._robots[origin] = Rules(outcome.robots), time.monotonic() + ROBOTS_LIFE
            return
        if outcome.latency is not None:
            problem = problem._replace(reason=f"Its robots.txt cannot be read: t{problem.reason[1:]}")
        self._robots[origin] = problem, time.monotonic() + (problem.wait or FIRST_RETRY)

    def forget_failures(self) -> None:
        self._robots.clear()
        self._down, self._misses = None, 0

    def learn(self, outcome: FetchOutcome) -> None:
        """Take note of how a request went."""
        now, problem = time.monotonic(), outcome.problem
        if problem and problem.cause == "private":
            return
        self.answered_at = max(self.answered_at, now - outcome.rested)
        if outcome.latency is not None:
            self._latencies.append(outcome.latency)
        self._misses = self._misses + 1 if problem and problem.cause == "unreachable" else 0
        if problem and self._misses >= MISSES:
            self._down = problem, now + FIRST_RETRY
        if problem and problem.cause == "busy":
            self._slowdown, self._good = min(self._slowdown + (not self.hold), MAX_SLOWDOWN), 0
            self._held_until = max(self._held_until, now + (problem.wait or MINUTE * 2**self._slowdown // 2))
        elif self._slowdown:
            self._good += 1
            if self._good == RECOVERY:
                self._slowdown, self._good = self._slowdown - 1, 0
