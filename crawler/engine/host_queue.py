"""The queue of hosts that have work. Times here are monotonic."""

import heapq
import itertools
import math
import time


class HostQueue:
    """Sources go before bookmarks, and then hosts in the order first seen, so that those begun are finished first."""

    def __init__(self) -> None:
        self._places: dict[str, tuple[int, int]] = {}
        self._order = itertools.count()
        self._awake: list[tuple[tuple[int, int], str]] = []
        self._asleep: list[tuple[float, str]] = []
        self._queued: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._queued)

    def _place(self, host: str) -> tuple[int, int]:
        return self._places.get(host) or (0, next(self._order))

    def rank(self, ranks: dict[str, int]) -> None:
        self._places = {host: (rank, self._place(host)[1]) for host, rank in ranks.items()}

    def wake(self, host: str, at: float = -math.inf) -> None:
        """Give the host a turn, now or at a time, unless it has one coming."""
        if host not in self._queued:
            self._queued.add(host)
            heapq.heappush(self._asleep, (at, host))

    def wait(self) -> float:
        """The seconds until some host's turn."""
        if self._awake:
            return 0
        return max(self._asleep[0][0] - time.monotonic(), 0) if self._asleep else math.inf

    def take(self) -> str | None:
        while self._asleep and self._asleep[0][0] <= time.monotonic():
            host = heapq.heappop(self._asleep)[1]
            heapq.heappush(self._awake, (self._place(host), host))
        if not self._awake:
            return None
        self._queued.remove(host := heapq.heappop(self._awake)[1])
        return host
