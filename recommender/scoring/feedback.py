"""What a profile has said and done, and how much each piece of it weighs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...common.feedback import IMPORTED, Signal
from ...store.feedback import DAY_BITS, SIGNAL_BITS
from ..index.snapshot import Snapshot

_STRENGTH = np.zeros(2**SIGNAL_BITS)
_STRENGTH[1:6] = -1, -0.75, 0, 0.75, 1
_STRENGTH[IMPORTED + 1 : IMPORTED + 6] = -1, -0.75, 0, 0.25, 1  # An imported 4 is a bookmark with no star.
_STRENGTH[[Signal.SAVED, Signal.OPENED, Signal.HIDDEN, Signal.PASSED_OVER]] = 0.7, 0.7, -0.7, -0.7

HALF_LIFE_DAYS, NEGATIVE_HALF_LIFE_DAYS = 10, 4
"""A negative fades sooner, so that a subject which was once passed over can become an interest."""
MOST_IN_A_DAY = 20
"""One day's feedback of one sign, such as an import of years of stars, weighs at most as much as this many likes."""
LASTING_PART, MOST_LASTING = 0.25, 8
"""A part of each weight never fades, but those parts together weigh at most as much as this many likes."""

DISLIKE_WEIGHT, PASSED_OVER_WEIGHT = 0.25, 0.9
"""The negative mean's weight against the positive one. It rises from the first to the second as negatives that were
seen in daily lists pile up, since those are a fair sample of the pages that rank high and are not wanted."""
_HALF_RISEN = 3


@dataclass(frozen=True)
class Feedback:
    """Parallel arrays with one signal for each page. Ratings come first, the oldest first."""

    ids: np.ndarray
    signals: np.ndarray
    days: np.ndarray

    @classmethod
    def unpacked(cls, codes: np.ndarray) -> Self:
        """From `store.feedback.signals`. Of a page's signals the first stands, so a rating overrides the rest."""
        _, firsts = np.unique(codes >> SIGNAL_BITS + DAY_BITS, return_index=True)
        rest, signals = np.divmod(codes[np.sort(firsts)], 2**SIGNAL_BITS)
        return cls(rest >> DAY_BITS, signals, rest % 2**DAY_BITS)

    @classmethod
    def of_ratings(cls, stars: dict[int, int]) -> Self:
        return cls(np.array(list(stars), np.int64), np.array(list(stars.values()), np.int64), np.zeros(len(stars), int))

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, which: np.ndarray | slice) -> "Feedback":
        return Feedback(self.ids[which], self.signals[which], self.days[which])

    def within(self, snapshot: Snapshot) -> "Feedback":
        """Without any page that was merged away after the feedback was read."""
        return self[snapshot.rows_of(self.ids) >= 0]

    @property
    def stars(self) -> np.ndarray:
        """0 for a page that is not rated."""
        return np.where(self.signals < Signal.HIDDEN, self.signals % IMPORTED, 0)

    @property
    def ratings(self) -> "Feedback":
        return self[self.signals < Signal.HIDDEN]

    @property
    def strengths(self) -> np.ndarray:
        """From -1 to 1, before any fading."""
        return _STRENGTH[self.signals]

    @property
    def ages(self) -> np.ndarray:
        """In days before the latest feedback, so that nothing fades while a person is away."""
        return self.days.max(initial=0) - self.days

    def weights(self) -> np.ndarray:
        """Rocchio's weights: the positive ones sum to 1, and the negative ones to a part of that."""
        strengths, ages = self.strengths, self.ages
        positive = _faded(strengths.clip(min=0), ages, HALF_LIFE_DAYS)
        negative = _faded(-strengths.clip(max=0), ages, NEGATIVE_HALF_LIFE_DAYS)
        in_lists = np.count_nonzero(self.signals >= Signal.OPENED)
        risen = in_lists / (in_lists + _HALF_RISEN) * negative.sum() / (negative.sum() + _HALF_RISEN)
        against = DISLIKE_WEIGHT + (PASSED_OVER_WEIGHT - DISLIKE_WEIGHT) * risen
        return positive / (positive.sum() or 1) - against * negative / max(negative.sum(), 1)


def _faded(strengths: np.ndarray, ages: np.ndarray, half_life: float) -> np.ndarray:
    lasting = min(LASTING_PART, MOST_LASTING / (strengths.sum() or 1))
    by_day = np.bincount(ages, strengths)
    recent = 0.5 ** (np.arange(len(by_day)) / half_life) * MOST_IN_A_DAY / by_day.clip(min=MOST_IN_A_DAY)
    return strengths * (lasting + (1 - lasting) * recent[ages])
