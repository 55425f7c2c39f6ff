"""The scorers. Each is a weighted sum of similarities to rated pages, so each is one scan of the library."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np

from ..index.snapshot import Snapshot
from .spaces import KeywordSpace, Space, TermSpace
from .vectors import Vectors, similarities

TIES_IN_THE_TEXT = 3

_RATED_AT_ONCE = 1300

# By stars, for ratings by hand and then for imported ones.
_LIKE_WEIGHT = np.array([[0, 0, 0, 0, 0.5, 1], [0, 0, 0, 0, 0.25, 1]])
_DISLIKE_WEIGHT = np.array([0, 1, 0.5, 0, 0, 0])
_NEGATIVE_WEIGHT = 0.25


@dataclass(frozen=True)
class Ratings:
    """Parallel arrays, oldest first."""

    ids: np.ndarray
    stars: np.ndarray
    imported: np.ndarray

    @classmethod
    def unpacked(cls, codes: np.ndarray) -> Self:
        """From the numbers of `store.ratings.packed`."""
        return cls(codes >> 4, codes & 7, codes >> 3 & 1)

    @classmethod
    def by_hand(cls, stars: dict[int, int]) -> Self:
        return cls(np.array(list(stars), np.int64), np.array(list(stars.values()), np.int64), np.zeros(len(stars), int))

    def within(self, snapshot: Snapshot) -> "Ratings":
        """Without any page that was merged away after the ratings were read."""
        return self[snapshot.rows_of(self.ids) >= 0]

    def stars_of(self, ids: set[int]) -> dict[int, int]:
        some = self[np.isin(self.ids, list(ids))]
        return dict(zip(some.ids.tolist(), some.stars.tolist(), strict=True))

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, which: np.ndarray | slice) -> "Ratings":
        return Ratings(self.ids[which], self.stars[which], self.imported[which])


@dataclass(frozen=True)
class Scoring:
    """score(p) = emphasis(p) x the sum over `rows` of weight x similarity(p, row), in `space`."""

    space: Space
    rows: np.ndarray
    weights: np.ndarray

    @cached_property
    def vectors(self) -> Vectors:
        return self.space.vectors(self.rows)

    @cached_property
    def query(self) -> tuple[np.ndarray, np.ndarray]:
        return self.vectors.summed(self.weights)

    @cached_property
    def scores(self) -> np.ndarray:
        return self.space.scan(*self.query)

    def contributions(self, pages: Vectors, rows: np.ndarray) -> np.ndarray:
        """For each of the pages, which are at `rows`, what each of `self.rows` adds to its score."""
        rated = self.vectors
        starts = range(0, len(rated), _RATED_AT_ONCE)
        parts = self.space.snapshot.run(
            *(partial(similarities, rated[at : at + _RATED_AT_ONCE], pages) for at in starts)
        )
        return np.concatenate(parts).T * self.weights * self.space.prior[rows, None]


def classic(snapshot: Snapshot, ratings: Ratings, latest_three: bool = False) -> Scoring:
    """Equation 6.2: the highest rating times the mean cosine, over 15 keywords, to the pages that have it."""
    highest = ratings.stars.max(initial=0)
    basis = ratings.ids[ratings.stars == highest][-TIES_IN_THE_TEXT if latest_three else 0 :]
    weights = np.full(len(basis), highest / max(len(basis), 1))
    return Scoring(snapshot.derived(KeywordSpace), snapshot.rows_of(basis), weights)


def blend(snapshot: Snapshot, ratings: Ratings, latest_three: bool = False) -> Scoring:
    """The mean similarity to the likes, less a part of that to the dislikes, each weighted by its stars."""
    positive, negative = _LIKE_WEIGHT[ratings.imported, ratings.stars], _DISLIKE_WEIGHT[ratings.stars]
    weights = positive / (positive.sum() or 1) - _NEGATIVE_WEIGHT * negative / max(negative.sum(), 1)
    used = weights != 0
    return Scoring(snapshot.derived(TermSpace), snapshot.rows_of(ratings.ids[used]), weights[used])


def likeness(snapshot: Snapshot, row: int) -> Scoring:
    """How like one page every page is."""
    return Scoring(snapshot.derived(TermSpace), np.array([row]), np.ones(1))


SCORERS: dict[str, Callable[[Snapshot, Ratings, bool], Scoring]] = {"blend": blend, "classic": classic}
