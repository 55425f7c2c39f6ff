"""What a profile's ratings amount to: its interests and words, and how well they predict."""

import numpy as np

from ...common.records import DISLIKE, LIKE
from ...recommender import evaluation
from ...recommender.index.snapshot import Snapshot
from ...recommender.rerank.interests import interests_of
from ...recommender.scoring.reasons import strongest_words
from ...recommender.scoring.scorers import SCORERS, Ratings, blend
from ...recommender.scoring.vectors import similarities
from ...recommender.topk import best
from ...store import page_queries, profiles
from ..context import Context
from ..results import Accuracy, Evaluation, Interest, Taste
from . import ratings_of

_LABEL_WORDS = 4
_PROFILE_WORDS = 15
_EXAMPLES = 3


def taste(context: Context, profile_id: int) -> Taste:
    db = context.db
    snapshot, ratings = _rated(context, profile_id)
    scoring = blend(snapshot, ratings)
    grouped, interests = interests_of(scoring), []
    typical = similarities(grouped.vectors, grouped.vectors, grouped.mixtures)
    for number, mixture in enumerate(grouped.mixtures.T):
        members = np.flatnonzero(mixture > 0)
        [words] = strongest_words(db, grouped.scoring_of(number), _LABEL_WORDS, [1])
        examples = snapshot.ids[grouped.rows[members[best(typical[members, number], _EXAMPLES)]]].tolist()
        share, likes = float(grouped.shares[number]), round(grouped.sizes[number])
        interests.append(Interest(list(words), share, likes, list(page_queries.by_id(db, examples).values())))
    return Taste(interests, *strongest_words(db, scoring, _PROFILE_WORDS, [1, -1]))


def evaluate(context: Context, profile_id: int) -> Evaluation:
    snapshot, ratings = _rated(context, profile_id)
    others, ratings = evaluation.unrated(snapshot, ratings), ratings[-evaluation.RATINGS_USED :]
    likes, dislikes = int((ratings.stars >= LIKE).sum()), int((ratings.stars <= DISLIKE).sum())
    if likes < evaluation.FEWEST_LIKES:
        verdict = f"Too few ratings to tell: it takes {evaluation.FEWEST_LIKES} likes, and there are {likes}."
        return Evaluation(likes, dislikes, [], verdict)
    if len(others) < evaluation.FEWEST_UNRATED:
        verdict = f"Too few pages to tell: it takes {evaluation.FEWEST_UNRATED} unrated ones to compare the likes with."
        return Evaluation(likes, dislikes, [], verdict)

    latest_three = profiles.settings(context.db, profile_id).latest_three
    trials = {name: evaluation.trial(snapshot, ratings, others, name, latest_three) for name in SCORERS}
    accuracies = [
        Accuracy(
            name,
            float(trial.over_unrated.mean()),
            float(trial.over_dislikes.mean()) if dislikes >= evaluation.FEWEST_DISLIKES else None,
            float(trial.in_top_20.mean()),
        )
        for name, trial in trials.items()
    ]
    first, second = sorted(accuracies, key=lambda accuracy: -accuracy.auc)
    verdict = (
        f"{first.scorer} puts a page that you liked above an unrated one {first.auc:.0%} of the time (chance is 50%)"
    )
    if evaluation.clearly_better(trials[first.scorer], trials[second.scorer]):
        return Evaluation(likes, dislikes, accuracies, f"{verdict}, clearly more often than {second.scorer}.")
    return Evaluation(likes, dislikes, accuracies, f"{verdict}; these ratings cannot tell it from {second.scorer}.")


def _rated(context: Context, profile_id: int) -> tuple[Snapshot, Ratings]:
    ratings = ratings_of(context, profile_id)
    snapshot = context.index.snapshot(ratings.ids)
    return snapshot, ratings.within(snapshot)
