"""How well a scorer predicts a person: their ratings by cross-validation, and their reading by a replay."""

from typing import NamedTuple

import numpy as np

from ..common.records import DISLIKE, LIKE
from .index.snapshot import Snapshot
from .scoring.feedback import Feedback
from .scoring.scorers import SCORERS
from .topk import best, spread

FOLDS = 5
FEWEST_LIKES = 10
FEWEST_DISLIKES = 5
FEWEST_UNRATED = 20
RATINGS_USED = 1000
UNRATED_COMPARED = 2000
DAYS_REPLAYED = 30
FEWEST_CARDS_A_DAY = 6


class Trial(NamedTuple):
    """For each held-out like: the part of the unrated pages, and of the held-out dislikes, that it scored above."""

    over_unrated: np.ndarray
    over_dislikes: np.ndarray
    in_top_20: np.ndarray


def unrated(snapshot: Snapshot, ratings: Feedback, account: int) -> np.ndarray:
    return spread(np.flatnonzero(snapshot.recommendable_to(account) & ~snapshot.mask_of(ratings.ids)), UNRATED_COMPARED)


def trial(snapshot: Snapshot, ratings: Feedback, others: np.ndarray, scorer: str, latest_three: bool) -> Trial:
    """Each fifth of the ratings in turn is hidden, and scored from the other four beside the `others`."""
    rows = np.concatenate([snapshot.rows_of(ratings.ids), others])
    space = SCORERS[scorer](snapshot, ratings, latest_three).space
    pages = space.vectors(rows)
    folds = np.empty(len(ratings), int)
    folds[np.argsort(ratings.stars, kind="stable")] = np.arange(len(ratings)) % FOLDS
    over_unrated, over_dislikes, in_top = [], [], []
    for fold in range(FOLDS):
        held = folds == fold
        scoring = SCORERS[scorer](snapshot, ratings[~held], latest_three)
        scores = pages.products(scoring.centroid) * space.prior[rows] + scoring.bonus(rows)
        of_rated, of_others = np.split(scores, [len(ratings)])
        likes, dislikes = of_rated[held & (ratings.stars >= LIKE)], of_rated[held & (ratings.stars <= DISLIKE)]
        over_unrated.append(_part_below(likes, of_others))
        in_top.append(likes > np.partition(of_others, -20)[-20])
        if len(dislikes):
            over_dislikes.append(_part_below(likes, dislikes))
    return Trial(np.concatenate(over_unrated), np.concatenate([[], *over_dislikes]), np.concatenate(in_top))


class Replayed(NamedTuple):
    """Over some days, the number of cards put first, and how many of those were wanted in each of the two orders."""

    days: int
    cards: int
    by_score: int
    by_date: int


def replay(
    snapshot: Snapshot, feedback: Feedback, first_seen: dict[int, int], scorer: str, latest_three: bool
) -> Replayed:
    """Each recent day's cards are ranked from earlier days' feedback alone, and the first third is looked at.

    `first_seen` has the day on which each card was first seen, by its page's id.
    """
    seen_on = np.array([first_seen.get(page, -1) for page in feedback.ids.tolist()], np.int64)
    wanted, rows, totals = feedback.strengths > 0, snapshot.rows_of(feedback.ids), np.zeros(4, int)
    for day in np.unique(seen_on[seen_on >= 0])[-DAYS_REPLAYED:]:
        cards, earlier = np.flatnonzero(seen_on == day), feedback[(feedback.days < day) & (seen_on != day)]
        if len(cards) < FEWEST_CARDS_A_DAY or not (earlier.strengths > 0).any():
            continue
        cards, count = cards[np.argsort(-rows[cards])], len(cards) // 3  # Of equal ones, the last stored comes first.
        scoring = SCORERS[scorer](snapshot, earlier[-RATINGS_USED:], latest_three)
        orders = scoring.at(rows[cards]), snapshot.gather(rows[cards], "when")[0]
        totals += 1, count, *(wanted[cards[best(values, count)]].sum() for values in orders)
    return Replayed(*totals.tolist())


def clearly_better(one: Trial, other: Trial) -> bool:
    """By more than two standard errors of the difference over the same likes."""
    gains = one.over_unrated - other.over_unrated
    return bool(gains.mean() > 2 * gains.std(ddof=1) / np.sqrt(len(gains)))


def _part_below(values: np.ndarray, others: np.ndarray) -> np.ndarray:
    """A tie counts half."""
    others = np.sort(others)
    return (others.searchsorted(values) + others.searchsorted(values, side="right")) / (2 * len(others))
