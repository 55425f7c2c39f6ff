"""What a profile's feedback amounts to: its interests and words, and how well they predict."""

from dataclasses import replace

from ...common.dates import DAY
from ...common.errors import NotFound
from ...common.records import DISLIKE, LIKE
from ...recommender import evaluation
from ...recommender.index.snapshot import Snapshot
from ...recommender.pipeline import Model, Query
from ...recommender.scoring.feedback import Feedback
from ...recommender.scoring.scorers import SCORERS
from ...recommender.scoring.words import label, strongest_words, typical_words
from ...store import events, page_queries
from ..context import Context
from ..results import Accuracy, Evaluation, Interest, Replay, Taste
from .queries import profile_query

_LABEL_WORDS = 4
_PROFILE_WORDS = 15
_EXAMPLES = 3
_TEXT_READ = 3000
_PAGES_PINNED = 5
_FEWEST_DAYS = 3


def taste(context: Context, profile_id: int) -> Taste:
    db = context.db
    snapshot, query = profile_query(context, profile_id)
    model = Model(snapshot, query)
    clusters, interests = model.interests, []
    for number, level in enumerate(clusters.levels):
        rows, weights = clusters.members(number)
        words = list(typical_words(db, model.scoring.space, rows, weights, _LABEL_WORDS))
        ids = snapshot.ids[rows[:_EXAMPLES]].tolist()
        examples = list(page_queries.by_id(db, ids, text=True).values())
        heading = label(words, " ".join((page.text or "")[:_TEXT_READ] for page in examples))
        heading = heading or next((page.title for page in examples), "")
        examples = [replace(page, text=None) for page in examples]
        share, likes = float(clusters.shares[number]), round(clusters.sizes[number])
        interests.append(Interest(words, share, likes, examples, ids[0], level, heading))
    interests.sort(key=lambda interest: -interest.share)
    return Taste(interests, *(strongest_words(db, model.scoring, sign, _PROFILE_WORDS) for sign in (1, -1)))


def interest_pages(context: Context, profile_id: int, page_id: int) -> tuple[list[int], list[int]]:
    """Of the interest that a page belongs to or is closest to: the typical pages to carry a level, and all of them."""
    snapshot, query = profile_query(context, profile_id, needed=[page_id])
    clusters = Model(snapshot, query).interests
    number = clusters.owner_of(*snapshot.rows_of([page_id]))
    if number is None:
        raise NotFound("That page is in none of the profile's interests")
    ids = snapshot.ids[clusters.members(number)[0]].tolist()
    return ids[:_PAGES_PINNED], ids


def evaluate(context: Context, profile_id: int) -> Evaluation:
    snapshot, query = profile_query(context, profile_id)
    feedback = query.feedback.within(snapshot)
    found = _cross_validate(snapshot, query, feedback.ratings)
    seen = events.first_seen_since(context.db, profile_id, query.now - 3 * evaluation.DAYS_REPLAYED * DAY)
    first_seen = {page: at // DAY for page, at in seen.items()}
    days, cards, ours, newest = evaluation.replay(
        snapshot, feedback, first_seen, query.scorer or "", query.latest_three
    )
    if days < _FEWEST_DAYS:
        return found
    replay = Replay(days, cards, ours / cards, newest / cards)
    verdict = (
        f"Replaying {days} days of your reading, you opened or liked {replay.ours:.0%} of the cards that {query.scorer}"
        f" puts first, against {replay.newest_first:.0%} for newest first."
    )
    return replace(found, replay=replay, verdict=f"{verdict} {found.verdict}" if found.scorers else verdict)


def _cross_validate(snapshot: Snapshot, query: Query, ratings: Feedback) -> Evaluation:
    others = evaluation.unrated(snapshot, ratings, query.account)
    ratings = ratings[-evaluation.RATINGS_USED :]
    likes, dislikes = int((ratings.stars >= LIKE).sum()), int((ratings.stars <= DISLIKE).sum())
    if likes < evaluation.FEWEST_LIKES:
        verdict = f"Too few ratings to tell: it takes {evaluation.FEWEST_LIKES} likes, and there are {likes}."
        return Evaluation(likes, dislikes, [], verdict)
    if len(others) < evaluation.FEWEST_UNRATED:
        verdict = f"Too few pages to tell: it takes {evaluation.FEWEST_UNRATED} unrated ones to compare the likes with."
        return Evaluation(likes, dislikes, [], verdict)

    trials = {name: evaluation.trial(snapshot, ratings, others, name, query.latest_three) for name in SCORERS}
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
