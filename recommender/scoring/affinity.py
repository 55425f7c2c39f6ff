"""A learnt liking for a site, a source or an author, whatever their pages are about."""

from typing import Literal, NamedTuple

import numpy as np

from ..index.snapshot import Snapshot
from .feedback import Feedback

LIKING, AVERSION = 1.2, 0.6
"""In standard deviations of the score, for a page that is e times as likely as usual to be liked, or as unlikely."""

EARLY_LIKING, _NEGATIVES_TO_HALVE = 2.0, 3
"""Added to `LIKING` while there are few negatives. Later, an origin's likes partly echo what the lists chose."""

HALF_LIFE_DAYS = 90
_SMOOTHING = 1
_BY_CHANCE = 0.7
"""This much is taken off an origin's likes, since every liked page has to come from somewhere."""
_IGNORED_PER_LIKE = 10
"""Each like is taken to have been chosen from this many of the library's pages, so a rare source's likes say more."""


class Origin(NamedTuple):
    """Where a page comes from. For an author, `position` is their place among the page's authors."""

    kind: Literal["site", "source", "author"]
    position: int = 0


class Origins:
    """Each page's site, source and first authors, numbered in one series in which 0 stands for none."""

    def __init__(self, snapshot: Snapshot) -> None:
        authors = snapshot.column("authors")
        numbered = np.zeros_like(authors)
        numbered[authors != 0] = np.unique(authors[authors != 0], return_inverse=True)[1] + 1
        sites, sources = snapshot.column("site"), snapshot.column("source")
        first_source = sites.max(initial=0)
        first_author = first_source + sources.max(initial=0)
        kinds = [(Origin("source"), sources, first_source), (Origin("site"), sites, 0)]
        kinds += [(Origin("author", at), column, first_author) for at, column in enumerate(numbered.T)]
        self.columns = {
            origin: np.where(column > 0, column + first, 0) for origin, column, first in kinds if column.any()
        }
        self._width = int(first_author + numbered.max(initial=0)) + 1
        self.shares = self.totals(np.flatnonzero(snapshot.recommendable), None) / max(snapshot.size, 1)

    def totals(self, rows: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        """For each number, the sum of the weights of the rows that have it."""
        parts = (np.bincount(column[rows], weights, self._width) for column in self.columns.values())
        return sum(parts, np.zeros(self._width))


class Affinity:
    """The log of the ratio between the likes that an origin has had, and those that chance would give it."""

    def __init__(self, snapshot: Snapshot, feedback: Feedback) -> None:
        self._origins = origins = snapshot.derived(Origins)
        rows, weights = snapshot.rows_of(feedback.ids), feedback.strengths * 0.5 ** (feedback.ages / HALF_LIFE_DAYS)
        likes, negatives = weights.clip(min=0).sum(), -weights.clip(max=0).sum()
        ignored = _IGNORED_PER_LIKE * likes
        liked, shown = origins.totals(rows, weights.clip(min=0)), origins.totals(rows, np.abs(weights))
        expected = (shown + ignored * origins.shares) * likes / (likes + negatives + ignored or 1)
        liking = np.log((liked - _BY_CHANCE + _SMOOTHING) / (expected + _SMOOTHING)).clip(min=0)
        # Only feedback that was really given tells against an origin.
        aversion = np.log((liked + _SMOOTHING) / (shown * likes / (likes + negatives or 1) + _SMOOTHING)).clip(max=0)
        strength = LIKING + EARLY_LIKING * _NEGATIVES_TO_HALVE / (_NEGATIVES_TO_HALVE + negatives)
        self._by_number = np.where(aversion < 0, AVERSION * aversion, strength * liking).astype(np.float32)
        self._by_number[0] = 0

    def of(self, rows: np.ndarray | slice) -> np.ndarray | float:
        """The strongest liking among each row's origins, less the strongest aversion."""
        highest = lowest = 0.0
        for column in self._origins.columns.values():
            values = self._by_number.take(column[rows])
            highest, lowest = np.maximum(highest, values), np.minimum(lowest, values)
        return highest + lowest

    def favourite(self, row: int) -> Origin:
        columns = self._origins.columns
        return max(columns, key=lambda origin: self._by_number[columns[origin][row]])
