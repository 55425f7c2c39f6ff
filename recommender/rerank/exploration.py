"""Exploration: now and then a page that is like nothing a person has liked or disliked, drawn by lot."""

from statistics import median_low

import numpy as np

from ...common.dates import DAY
from ...common.feedback import Signal
from ..scoring.scorers import Scoring
from ..scoring.vectors import similarities
from ..topk import best

_FEWEST = 6
"""With fewer pages to choose from, they are all about to be shown anyway."""
_SAMPLE = 30
_DISLIKES_USED = 20


class Explorer:
    """The lot depends only on the page and the day, so it falls the same way at each reload."""

    def __init__(self, scoring: Scoring, now: int) -> None:
        self._space, self._day = scoring.space, now // DAY
        disliked = (scoring.weights < 0) & (scoring.feedback.signals != Signal.PASSED_OVER)
        self._disliked = scoring.vectors(np.flatnonzero(disliked)[-_DISLIKES_USED:])
        self.chosen: set[int] = set()

    def sample(self, rows: np.ndarray) -> np.ndarray:
        """The places of a few of many rows, to choose from later."""
        step = max(len(rows) // _SAMPLE, 1)
        return np.arange(self._day % step, len(rows), step)

    def choose(self, rows: np.ndarray, fit: np.ndarray) -> int | None:
        """The place of one of the less familiar rows, given how well each fits the person's interests."""
        if len(rows) < _FEWEST:
            return None
        unfamiliar = best(-fit, min(len(rows) // 2, max(_SAMPLE // 2, len(rows) // 4)))
        places = unfamiliar[best(self._lots(rows[unfamiliar]), _FEWEST)]
        if len(self._disliked):
            aversion = similarities(self._disliked, self._space.vectors(rows[places])).max(axis=0)
            places = places[aversion <= median_low(aversion)]
        self.chosen.add(int(rows[places[0]]))
        return int(places[0])

    def _lots(self, rows: np.ndarray) -> np.ndarray:
        seeds = (self._space.snapshot.ids[rows].astype(np.int64) + self._day * 7919) * 2654435761 % 2**31
        return (seeds ^ seeds >> 15) * 2246822519 % 2**31
