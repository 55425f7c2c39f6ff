"""Rate limiting of failed log-ins."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from ..common.errors import Forbidden

WINDOW = 300
"""Seconds for which a failed attempt counts."""

# The tightest limit is on a name and an address together, so that one stranger cannot lock the account's holder out.
MAX_FOR_BOTH = 5
MAX_FOR_ADDRESS = 20
MAX_FOR_NAME = 30


class TooManyAttempts(Forbidden):
    def __init__(self, seconds: float) -> None:
        self.seconds = math.ceil(seconds)
        super().__init__(f"Too many wrong passwords; try again in {self.seconds} seconds")


class _Attempt(NamedTuple):
    at: float
    name: str
    address: str


class Throttle:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._failed: deque[_Attempt] = deque()

    @contextmanager
    def attempt(self, name: str, address: str) -> Generator[None]:
        """An attempt counts as failed until it succeeds, so that guesses sent all at once are limited too."""
        with self._lock:
            attempt = _Attempt(self._clock(), name, address)
            self._admit(attempt)
        yield
        with self._lock, suppress(ValueError):
            self._failed.remove(attempt)

    def _admit(self, attempt: _Attempt) -> None:
        while self._failed and self._failed[0].at <= attempt.at - WINDOW:
            self._failed.popleft()
        for_name = [earlier for earlier in self._failed if earlier.name == attempt.name]
        for_address = [earlier for earlier in self._failed if earlier.address == attempt.address]
        for_both = [earlier for earlier in for_name if earlier.address == attempt.address]
        limits = (for_both, MAX_FOR_BOTH), (for_address, MAX_FOR_ADDRESS), (for_name, MAX_FOR_NAME)
        if waits := [failed[0].at + WINDOW - attempt.at for failed, most in limits if len(failed) >= most]:
            raise TooManyAttempts(max(waits))
        self._failed.append(attempt)
