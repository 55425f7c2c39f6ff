"""What makes a profile's list today's: new arrivals first, passed-over pages last, and its wishes about sources."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ...common.dates import DAY, HOUR
from ...common.feedback import SourceLevel
from ..index.snapshot import Snapshot

SITTING = HOUR
"""A card counts as passed over this long after it was seen, so that a list holds still while it is read."""

NEW_FOR = 66 * HOUR
"""Today's arrivals and those of the two days before, whatever the hour of the visit."""
LONGEST_ABSENCE = 14 * DAY
"""After a longer absence, only the arrivals of this long count as new."""
ALWAYS_FOR = 30 * DAY

FRESH_BONUS, FRESH_HALF_LIFE_DAYS = 0.3, 5
_FRESHNESS_BY_AGE = (1 + FRESH_BONUS * 0.5 ** (np.arange(200) / FRESH_HALF_LIFE_DAYS)).astype(np.float32)

# A short text has fewer terms to match, so the score of an episode or a teaser is scaled up to an article's.
_SHORT, _FULL, _LENGTH_POWER = 30, 200, 0.65
_BY_LENGTH = ((_FULL / np.arange(_FULL + 1).clip(min=_SHORT)) ** _LENGTH_POWER).astype(np.float32)

_BY_SOURCE_LEVEL: dict[SourceLevel, tuple[float, float]] = {"always": (1.3, 1.5), "more": (1.3, 1.5), "less": (0.5, -2)}
"""A factor on the score, and a shift in standard deviations."""


class Tier(IntEnum):
    """A page comes before all those of later tiers. Each further day of being passed over adds one to the last."""

    ALWAYS = 0
    NEW = 1
    OLDER = 2
    PASSED_OVER = 3


@dataclass(frozen=True)
class Habits:
    """What is known of a profile's visits and wishes, beside its feedback."""

    last_visit: int | None
    passed_over: np.ndarray
    days_passed_over: np.ndarray
    source_levels: dict[int, SourceLevel]


def scaled(values: np.ndarray, factors: np.ndarray | float) -> np.ndarray:
    """A larger factor raises a value, also a negative one."""
    return np.where(values > 0, values * factors, values / factors)


class Today:
    """Without `habits`, as for a stateless list, there is one tier and only freshness adjusts a score."""

    def __init__(self, snapshot: Snapshot, now: int, habits: Habits | None) -> None:
        self._snapshot, self._now, self.habits = snapshot, now, habits
        self._source_levels = habits.source_levels if habits else {}

    def tiers(self) -> np.ndarray:
        snapshot, habits = self._snapshot, self.habits
        tiers = np.full(len(snapshot), Tier.OLDER, np.int8)
        if habits is None:
            return tiers
        hour = self._now // HOUR * HOUR
        recent = np.flatnonzero(snapshot.column("arrived") > hour - ALWAYS_FOR)
        since = min(hour - NEW_FOR, self._last_visit)
        tiers[recent[snapshot.column("arrived")[recent] > since]] = Tier.NEW
        tiers[recent[self.from_sources(recent, "always")]] = Tier.ALWAYS
        rows = snapshot.rows_of(habits.passed_over)
        tiers[rows[rows >= 0]] = Tier.OLDER + habits.days_passed_over[rows >= 0]
        return tiers

    @property
    def _last_visit(self) -> int:
        if self.habits and self.habits.last_visit is not None:
            return max(self.habits.last_visit, self._now - LONGEST_ABSENCE)
        return self._now // HOUR * HOUR - NEW_FOR

    def arrivals(self) -> np.ndarray:
        """A mask of the pages that have arrived since the last visit."""
        if self.habits is None:
            return np.zeros(len(self._snapshot), bool)
        return self._snapshot.column("arrived") > self._last_visit

    def from_sources(self, rows: np.ndarray, level: SourceLevel) -> np.ndarray:
        """Which of the rows come from a source that is set to this level."""
        sources = [source for source, its_level in self._source_levels.items() if its_level == level]
        return np.isin(self._snapshot.column("source")[rows], sources) if sources else np.zeros(len(rows), bool)

    def adjusted(
        self, rows: np.ndarray, scores: np.ndarray, deviation: float, bonus: np.ndarray | float = 0.0
    ) -> np.ndarray:
        """Scores after freshness, length and source levels. `bonus` is their part that is not from the text."""
        factors = _FRESHNESS_BY_AGE.take(self._now // DAY - self._snapshot.derived(_days)[rows], mode="clip")
        if self.habits:
            # A short text has fewer words to match. That does not weaken a liking for its source.
            scores = scaled(scores - bonus, self._snapshot.derived(_length_factors)[rows]) + bonus
        shifts = np.zeros(len(rows), np.float32)
        for level in set(self._source_levels.values()):
            (factor, shift), which = _BY_SOURCE_LEVEL[level], self.from_sources(rows, level)
            factors[which] *= factor
            shifts[which] = shift * deviation
        return scaled(scores, factors) + shifts


def _length_factors(snapshot: Snapshot) -> np.ndarray:
    """1 for a page of the library's median length."""
    factors = _BY_LENGTH.take(snapshot.column("length"), mode="clip")
    return factors / np.median(factors) if len(factors) else factors


def _days(snapshot: Snapshot) -> np.ndarray:
    """Whole days, so that a list holds still from one hour to the next."""
    return snapshot.scan(lambda block: (block.when // DAY).astype(np.int32))
