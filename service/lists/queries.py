"""Reads what a list depends on from the store, as a query for the pipeline."""

from typing import Any

import numpy as np

from ...common.feedback import Signal
from ...profile.validation import check_scorer
from ...recommender.index.index import numbers
from ...recommender.index.snapshot import Snapshot
from ...recommender.orders import Order
from ...recommender.pipeline import Query
from ...recommender.rerank.today import SITTING, Habits
from ...recommender.scoring.feedback import Feedback
from ...store import events, feedback, levels, profiles, ratings
from ..context import Context


def ids_of(*parts: Any) -> np.ndarray:
    return np.concatenate([np.asarray(part, np.int64) for part in parts])


def feedback_of(context: Context, profile_id: int) -> Feedback:
    now = context.now()
    return Feedback.unpacked(numbers(feedback.signals(context.db, profile_id, now, now - SITTING)))


def hidden_or_read(context: Context, profile_id: int) -> np.ndarray:
    return ids_of(ratings.marked(context.db, profile_id, "hidden"), numbers(feedback.read(context.db, profile_id)))


def query_for(
    context: Context, given: Feedback, order: Order | None = None, needed: Any = (), **fields: Any
) -> tuple[Snapshot, Query]:
    """A query, and a snapshot that has the rated pages and any others that are `needed`."""
    snapshot = context.index.snapshot(ids_of(given.ratings.ids, needed))
    last_id = int(snapshot.ids[-1]) if len(snapshot) else 0
    query = Query(account=context.account, now=context.now(), last_id=last_id, order=order, feedback=given, **fields)
    return snapshot, query


def profile_query(
    context: Context, profile_id: int, scorer: str | None = None, **fields: Any
) -> tuple[Snapshot, Query]:
    """As `query_for`, with a profile's own feedback, settings and habits."""
    db = context.db
    with db.read():
        settings, given = profiles.settings(db, profile_id), feedback_of(context, profile_id)
        own = {
            "scorer": check_scorer(scorer or settings.scorer),
            "latest_three": settings.latest_three,
            "variety": True,
            "mutes": tuple(profiles.mutes(db, profile_id)),
            "interest_levels": levels.interests(db, profile_id),
            "habits": _habits(context, profile_id, given),
        }
    return query_for(context, given, **own | fields)


def _habits(context: Context, profile_id: int, given: Feedback) -> Habits:
    """A saved page waits in another list, so it counts here as passed over once."""
    db, settled = context.db, context.now() - SITTING
    pages, days = np.divmod(numbers(feedback.passes(db, profile_id, settled)), 2**feedback.PASS_BITS)
    saved = given.ids[given.signals == Signal.SAVED]
    return Habits(
        events.last_seen_before(db, profile_id, settled),
        ids_of(saved, pages[days > 0]),
        ids_of(np.ones(len(saved)), days[days > 0]),
        levels.sources(db, profile_id),
    )
