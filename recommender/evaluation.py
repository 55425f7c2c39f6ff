"""How well a scorer predicts a person's own ratings, by cross-validation."""

from typing import NamedTuple

import numpy as np

from ..common.records import DISLIKE, LIKE
from .index.snapshot import Snapshot
from .scoring.scorers import SCORERS, Ratings
from .topk import spread

FOLDS = 5
FEWEST_LIKES = 10
FEWEST_DISLIKES = 5
FEWEST_UNRATED = 20
RATINGS_USED = 1000
UNRATED_COMPARED = 2000


class Trial(NamedTuple):
    """For each held-out like: the part of the unrated pages, and of the held-out dislikes, that it scored above."""

    over_unrated: np.ndarray
    over_dislikes: np.ndarray
    in_top_20: np.ndarray


def unrated(snapshot: Snapshot, ratings: Ratings) -> np.ndarray:
    return spread(np.flatnonzero(snapshot.recommendable & ~snapshot.mask_of(ratings.ids)), UNRATED_COMPARED)


def trial(snapshot: Snapshot, ratings: Ratings, others: np.ndarray, scorer: str, latest_three: bool) -> Trial:
    """Each fifth of the ratings in turn is hidden, and scored from the other four beside the `others`."""
    rows = np.concatenate([snapshot.rows_of(ratings.ids), others])
    space = SCORERS[scorer](snapshot, ratings, latest_three).space
    pages = space.vectors(rows)
    folds = np.empty(len(ratings), int)
    folds[np.argsort(ratings.stars, kind="stable")] = np.arange(len(ratings)) % FOLDS
    over_unrated, over_dislikes, in_top = [], [], []
    for fold in range(FOLDS):
        held = folds == fold
        scores = pages.products(*SCORERS[scorer](snapshot, ratings[~held], latest_three).query) * space.prior[rows]
        of_rated, of_others = np.split(scores, [len(ratings)])
        likes, dislikes = of_rated[held & (ratings.stars >= LIKE)], of_rated[held & (ratings.stars <= DISLIKE)]
        over_unrated.append(_part_below(likes, of_others))
        in_top.append(likes > np.partition(of_others, -20)[-20])
        if len(dislikes):
            over_dislikes.append(_part_below(likes, dislikes))
    return Trial(np.concatenate(over_unrated), np.concatenate([[], *over_dislikes]), np.concatenate(in_top))


def clearly_better(one: Trial, other: Trial) -> bool:
    """By more than two standard errors of the difference over the same likes."""
    gains = one.over_unrated - other.over_unrated
    return bool(gains.mean() > 2 * gains.std(ddof=1) / np.sqrt(len(gains)))


def _part_below(values: np.ndarray, others: np.ndarray) -> np.ndarray:
    """A tie counts half."""
    others = np.sort(others)
    return (others.searchsorted(values) + others.searchsorted(values, side="right")) / (2 * len(others))
