"""A person's positive feedback, clustered into interests, and the share of a list that each is due."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from ...common.feedback import InterestLevel, Signal
from ..index.block import sparse
from ..index.snapshot import Snapshot
from ..scoring.scorers import Scoring
from ..scoring.spaces import KeywordSpace, SentenceSpace
from ..scoring.vectors import Vectors, similarities

MOST_INTERESTS = 8
LIKES_CLUSTERED = 60
"""With more than this, the latest half of this number and a spread of the rest, by weight, stand for them all."""
_RATINGS_CLUSTERED = 20
"""So do the latest ratings, so that a flood of opens cannot wash out an interest that was stated."""

SHARE_POWER = 0.35
"""A share grows as this power of the interest's weight. In proportion to it, a busy interest would feed itself."""
LEVEL_FACTORS: dict[InterestLevel, float] = {"up": 2.5, "normal": 1, "down": 0.3, "off": 0}
NO_INTEREST = -1

_NEGATIVES_USED = 40
_SMOOTHING = 6
_TOGETHER = 0.026
"""Two clusters are one interest if their mean similarity exceeds the usual one by this part of a page's own."""
_APART = 1e4
"""The distance between pages that carry different levels, which keeps their interests from merging."""


class Interests:
    """`mixtures` has a row for each page in `rows`, and a column of weights for each interest, largest first."""

    def __init__(self, scoring: Scoring, levels: Mapping[int, InterestLevel]) -> None:
        """`levels` are those that the person has set, by the ids of pages that stand for their interests."""
        snapshot = scoring.space.snapshot
        self.space = snapshot.derived(SentenceSpace)
        self._threshold = snapshot.derived(_threshold)
        by_time = np.argsort(scoring.feedback.days, kind="stable")
        self.rows, weights, counts = _sample(scoring, by_time[scoring.weights[by_time] > 0], list(levels))
        self.vectors = self.space.vectors(self.rows)
        page_levels: list[InterestLevel | None] = [levels.get(page) for page in snapshot.ids[self.rows].tolist()]

        members = _clusters(self.vectors, self._threshold, page_levels)
        members = members[:, np.argsort(-(weights @ members), kind="stable")]
        self.sizes, totals = counts @ members, weights @ members
        self.mixtures = members * weights[:, None] / totals
        self.levels: list[InterestLevel] = [
            _commonest([page_levels[at] for at in np.flatnonzero(column)]) for column in members.T
        ]
        self.factors = np.array([LEVEL_FACTORS[level] for level in self.levels])
        self._rates = self._success_rates(scoring, by_time)
        shares = totals**SHARE_POWER * self._rates[:-1] * self.factors
        self.shares = shares / (shares.sum() or 1)

    def __len__(self) -> int:
        return self.mixtures.shape[1]

    def fit(self, pages: Vectors) -> np.ndarray:
        """Each page's mean similarity to each interest."""
        return similarities(pages, self.vectors, self.mixtures)

    def owners(self, fit: np.ndarray) -> np.ndarray:
        """The interest that each page fits best, or `NO_INTEREST` if it fits none."""
        fits_one = fit.max(axis=1, initial=-np.inf) >= self._threshold
        return np.where(fits_one, fit.argmax(axis=1) if len(self) else 0, NO_INTEREST)

    def success(self, owners: np.ndarray) -> np.ndarray:
        """The log of the latest success rate of each owner, which may be `NO_INTEREST`."""
        return np.log(self._rates)[owners]

    def owner_of(self, row: int) -> int | None:
        """The interest that a page was clustered into, or else the one that it fits, if any."""
        if row in self.rows:
            return int(self.mixtures[self.rows == row].argmax())
        [owner] = self.owners(self.fit(self.space.vectors(np.array([row])))).tolist()
        return None if owner == NO_INTEREST else owner

    def members(self, interest: int) -> tuple[np.ndarray, np.ndarray]:
        """An interest's rows, the most typical first, and their weights."""
        places = np.flatnonzero(self.mixtures[:, interest])
        places = places[np.argsort(-self._own_fit[places, interest], kind="stable")]
        return self.rows[places], self.mixtures[places, interest]

    @cached_property
    def _own_fit(self) -> np.ndarray:
        return self.fit(self.vectors)

    def reweighted(self, scoring: Scoring) -> Scoring:
        """The scoring with each piece of positive feedback weighed by the level of its interest."""
        if (self.factors == 1).all():
            return scoring
        factors = np.append(self.factors, 1)[self.owners(self.fit(scoring.vectors()))]
        return replace(scoring, weights=np.where(scoring.weights > 0, factors, 1) * scoring.weights)

    def by_keywords(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A quick guess at `owners` and at the fit to them, for too many rows to compare properly.

        A keyword belongs to the interest that has most of it, and a page to the owner of its first keyword.
        """
        keywords = self.space.snapshot.derived(KeywordSpace)
        liked = keywords.vectors(self.rows)
        stems, places = np.unique(liked.columns, return_inverse=True)
        strengths = sparse(places.reshape(liked.columns.shape), liked.values, len(stems)).T @ self.mixtures
        query, owners = np.zeros(liked.width, np.float32), np.full(liked.width, NO_INTEREST, np.int8)
        query[stems], owners[stems] = strengths.max(axis=1), strengths.argmax(axis=1)
        return owners.take(keywords.first_keywords[rows]), keywords.rough_scores(rows, query)

    def _success_rates(self, scoring: Scoring, by_time: np.ndarray) -> np.ndarray:
        """For each interest, and last for none, the part of its latest cards that were wanted, where 1 is usual."""
        days, weights = scoring.feedback.days, scoring.weights
        if not (scoring.feedback.signals >= Signal.OPENED).any():
            return np.ones(len(self) + 1)
        negatives = by_time[weights[by_time] < 0][-_NEGATIVES_USED:]
        positives = by_time[(weights[by_time] > 0) & (days[by_time] >= days[negatives].min(initial=2**31))]
        positives = positives[-_NEGATIVES_USED:]
        owners = self.owners(self.fit(self.space.vectors(scoring.rows[np.concatenate([positives, negatives])])))
        wanted, unwanted = (
            np.bincount(some % (len(self) + 1), minlength=len(self) + 1) for some in np.split(owners, [len(positives)])
        )
        usual = (len(positives) + 1) / (len(owners) + 1)
        return (wanted + _SMOOTHING * usual) / (wanted + unwanted + _SMOOTHING) / usual


def _sample(scoring: Scoring, likes: np.ndarray, pinned: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows to cluster, with the weight and the number of likes that each stands for. `likes` are in time order."""
    rows, weights, counts = scoring.rows[likes], scoring.weights[likes], np.ones(len(likes))
    if len(likes) > LIKES_CLUSTERED:
        half = LIKES_CLUSTERED // 2
        running = np.cumsum(weights[:-half])
        starts = running.searchsorted(np.arange(half) * running[-1] / half)
        rated = np.flatnonzero(scoring.feedback.stars[likes])[-_RATINGS_CLUSTERED:]
        starts = np.unique(np.concatenate([starts, rated, np.arange(len(likes) - half, len(likes))]))
        rows, weights, counts = rows[starts], np.add.reduceat(weights, starts), np.add.reduceat(counts, starts)
    extra = np.array(sorted({*scoring.space.snapshot.rows_of(pinned).tolist()} - {-1, *rows.tolist()}), int)
    least = weights.min(initial=1)
    return np.append(rows, extra), np.append(weights, np.full(len(extra), least)), np.append(counts, extra * 0)


def _threshold(snapshot: Snapshot) -> float:
    pages = snapshot.derived(SentenceSpace).sample
    own = float(sum(np.square(part).sum() for part in (pages.values, pages.dense, pages.sentences)))
    all_pairs, count = float(pages.products(pages.summed(np.ones(len(pages)))).sum()), len(pages)
    return (all_pairs - own) / max(count * (count - 1), 1) + _TOGETHER * own / max(count, 1)


def _clusters(pages: Vectors, threshold: float, levels: list[InterestLevel | None]) -> np.ndarray:
    """Average-linkage clusters, as a 0-or-1 column each. Unrelated ones merge only while there are too many."""
    if len(pages) < 2:
        return np.ones((len(pages), len(pages)), bool)
    pairs = squareform(similarities(pages, pages).astype(np.float64), checks=False)
    codes = np.array([[None, *LEVEL_FACTORS].index(level) for level in levels])
    conflicts = squareform((codes[:, None] != codes) & (np.outer(codes, codes) > 0), checks=False)
    tree = linkage(pairs.max() - pairs + _APART * conflicts, "average")
    few_enough = tree[-MOST_INTERESTS, 2] if len(pages) > MOST_INTERESTS else -np.inf
    labels = fcluster(tree, max(pairs.max() - threshold, few_enough), "distance")
    _, firsts = np.unique(labels, return_index=True)
    return labels[:, None] == labels[np.sort(firsts)]


def _commonest(levels: list[InterestLevel | None]) -> InterestLevel:
    counts = Counter[InterestLevel](level for level in levels if level)
    return max(counts, key=counts.__getitem__) if counts else "normal"
