"""The scorers. Each is a weighted sum of similarities to the pages that have feedback, so each is one linear query."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..index.block import Kind
from ..index.snapshot import Snapshot
from .affinity import Affinity
from .feedback import Feedback
from .spaces import KeywordSpace, SentenceSpace, Space, TermSpace
from .vectors import Centroid, Vectors, similarities

TIES_IN_THE_TEXT = 3

_SCAN_FROM = 1 / 8
"""From this part of the library, scoring every page is quicker than gathering the ones that are asked for."""


@dataclass(frozen=True)
class Scoring:
    """score(p) = prior(p) x the sum over `feedback` of weight x similarity(p, page) in `space`, plus any affinity."""

    space: Space
    feedback: Feedback
    weights: np.ndarray
    affinity: Affinity | None = None

    @cached_property
    def rows(self) -> np.ndarray:
        return self.space.snapshot.rows_of(self.feedback.ids)

    def vectors(self, among: np.ndarray | slice = slice(None)) -> Vectors:
        return self.space.vectors(self.rows[among])

    @cached_property
    def centroid(self) -> Centroid:
        order = self.rows.argsort()
        return self.vectors(order).summed(self.weights[order])

    @cached_property
    def scores(self) -> np.ndarray:
        """Every page's score."""
        return self.space.scan(self.centroid) + self.bonus(slice(None))

    def at(self, rows: np.ndarray) -> np.ndarray:
        """The scores of some pages. A day's arrivals in a large library need no scan."""
        snapshot = self.space.snapshot
        if len(snapshot.blocks) == 1 or len(rows) > _SCAN_FROM * len(snapshot) or "scores" in vars(self):
            return self.scores[rows]
        return self.of(self.space.vectors(rows), rows)

    def of(self, pages: Vectors, rows: np.ndarray) -> np.ndarray:
        """The scores of pages whose vectors are at hand."""
        return pages.products(self.centroid) * self.space.prior[rows] + self.bonus(rows)

    @cached_property
    def deviation(self) -> float:
        """The standard deviation of the library's scores: the unit for whatever is added to one."""
        sample = self.space.sample
        return float(sample.products(self.centroid).std()) if len(sample) else 0.0

    def bonus(self, rows: np.ndarray | slice) -> np.ndarray | float:
        """The part of the scores that comes from a liking for a site, a source or an author."""
        return self.affinity.of(rows) * self.deviation if self.affinity else 0.0

    def contributions(self, pages: Vectors, rows: np.ndarray, among: np.ndarray | slice = slice(None)) -> np.ndarray:
        """For each of the pages, which are at `rows`, what each of `self.rows[among]` adds to its score."""
        return similarities(self.vectors(among), pages).T * self.weights[among] * self.space.prior[rows, None]


def classic(snapshot: Snapshot, feedback: Feedback, latest_three: bool = False) -> Scoring:
    """Equation 6.2: the highest rating times the mean cosine, over 15 keywords, to the pages that have it."""
    ratings = feedback.ratings
    highest = ratings.stars.max(initial=0)
    basis = ratings[ratings.stars == highest][-TIES_IN_THE_TEXT if latest_three else 0 :]
    return Scoring(snapshot.derived(KeywordSpace), basis, np.full(len(basis), highest / max(len(basis), 1)))


def blend(snapshot: Snapshot, feedback: Feedback, latest_three: bool = False) -> Scoring:
    """The mean similarity to the positive feedback, less a part of that to the negative, plus the affinity."""
    has_own_text = snapshot.column("kind")[snapshot.rows_of(feedback.ids)] != Kind.NOTICE
    feedback = feedback[(feedback.strengths != 0) & has_own_text]
    return Scoring(snapshot.derived(SentenceSpace), feedback, feedback.weights(), Affinity(snapshot, feedback))


def likeness(snapshot: Snapshot, row: int) -> Scoring:
    """How like one page every page is."""
    return Scoring(snapshot.derived(TermSpace), Feedback.of_ratings({int(snapshot.ids[row]): 5}), np.ones(1))


SCORERS: dict[str, Callable[[Snapshot, Feedback, bool], Scoring]] = {"blend": blend, "classic": classic}
