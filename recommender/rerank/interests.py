"""A person's likes, grouped into interests."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from ..index.block import sparse
from ..index.snapshot import Snapshot
from ..scoring.scorers import Scoring
from ..scoring.spaces import KeywordSpace, TermSpace
from ..scoring.vectors import Vectors, similarities
from ..topk import spread

MOST_INTERESTS = 8
LIKES_GROUPED = 60
"""With more likes than this, the latest half of this number and an even spread of the rest stand for them all."""

_DISLIKES_USED = 20
_TOGETHER = 0.04
"""Two groups of likes are one interest if their mean similarity is this much above that of any two pages."""
_USUAL_SAMPLE = 200


@dataclass(frozen=True)
class Interests:
    """`mixtures` has a column for each interest, largest first, of weights over the rated pages in `rows`."""

    space: TermSpace
    rows: np.ndarray
    vectors: Vectors
    mixtures: np.ndarray
    shares: np.ndarray
    sizes: np.ndarray

    def __len__(self) -> int:
        return len(self.shares)

    def scoring_of(self, interest: int) -> Scoring:
        used = self.mixtures[:, interest] != 0
        return Scoring(self.space, self.rows[used], self.mixtures[used, interest])

    def fit(self, rows: np.ndarray) -> np.ndarray:
        """How well each of the rows would score for each interest alone."""
        return similarities(self.space.vectors(rows), self.vectors, self.mixtures) * self.space.prior[rows, None]

    def shortlists(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each interest, pages that the mean may have buried: rows, and a rough score by keywords for each.

        One scan serves all interests. A keyword belongs to the interest that has most of it, and a page to the owner
        of its first keyword.
        """
        if len(self) < 2:
            return []
        keywords = self.space.snapshot.derived(KeywordSpace)
        liked = keywords.vectors(self.rows)
        stems, places = np.unique(liked.columns, return_inverse=True)
        strengths = sparse(places.reshape(liked.columns.shape), liked.values, len(stems)).T @ self.mixtures.clip(min=0)
        query, owners = np.zeros(liked.width, np.float32), np.full(liked.width, -1, np.int8)
        query[stems], owners[stems] = strengths.max(axis=1), strengths.argmax(axis=1)
        scores, owner = keywords.rough_scan(query), owners.take(keywords.first_keywords)
        owned = [np.flatnonzero(owner == interest) for interest in range(len(self))]
        return [(rows, scores[rows]) for rows in owned]


def interests_of(scoring: Scoring) -> Interests:
    space = scoring.space.snapshot.derived(TermSpace)
    likes, stands_for = _sample(np.flatnonzero(scoring.weights > 0))
    dislikes = np.flatnonzero(scoring.weights < 0)[-_DISLIKES_USED:]
    rows = scoring.rows[np.concatenate([likes, dislikes])]
    vectors = space.vectors(rows)

    groups = _grouped(vectors[: len(likes)], space.snapshot.derived(_usual_similarity) + _TOGETHER)
    positive = groups * (scoring.weights[likes] * stands_for)[:, None]
    largest_first = np.argsort(-positive.sum(axis=0), kind="stable")
    positive, sizes = positive[:, largest_first], stands_for @ groups[:, largest_first]
    negative = scoring.weights[dislikes]
    negative = negative * (scoring.weights.clip(max=0).sum() / (negative.sum() or 1))
    mixtures = np.vstack([positive / positive.sum(axis=0), np.repeat(negative[:, None], positive.shape[1], axis=1)])
    return Interests(space, rows, vectors, mixtures, positive.sum(axis=0) / (positive.sum() or 1), sizes)


def _sample(likes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Some of the likes, and how many each stands for."""
    if len(likes) <= LIKES_GROUPED:
        return likes, np.ones(len(likes))
    half = LIKES_GROUPED // 2
    older, latest = likes[:-half], likes[-half:]
    return np.concatenate([spread(older, half), latest]), np.repeat([len(older) / half, 1], half)


def _usual_similarity(snapshot: Snapshot) -> float:
    pages = snapshot.derived(TermSpace).vectors(spread(np.flatnonzero(snapshot.recommendable), _USUAL_SAMPLE))
    pairs = similarities(pages, pages)
    return float(pairs.sum() - pairs.trace()) / max(pairs.size - len(pages), 1)


def _grouped(likes: Vectors, together: float) -> np.ndarray:
    """Average-linkage clusters, as a 0-or-1 column each. Unrelated ones merge only while there are too many."""
    if len(likes) < 2:
        return np.ones((len(likes), len(likes)), bool)
    pairs = similarities(likes, likes)[np.triu_indices(len(likes), 1)].astype(np.float64)
    tree = linkage(pairs.max() - pairs, "average")
    labels = fcluster(tree, pairs.max() - together, "distance")
    if labels.max() > MOST_INTERESTS:
        labels = fcluster(tree, MOST_INTERESTS, "maxclust")
    _, firsts = np.unique(labels, return_index=True)
    return labels[:, None] == labels[np.sort(firsts)]
