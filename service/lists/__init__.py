"""The lists that a library gives: a profile's, one for ratings given on the spot, and related pages."""

import weakref
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np

from ...common.errors import BadInput, TooLarge
from ...common.records import LIKE, PUBLIC
from ...profile.ratings import LIKES_NEEDED, check_stars
from ...profile.validation import check_scorer
from ...recommender import pipeline
from ...recommender.index.snapshot import Snapshot
from ...recommender.onboarding import warm_up as warm_up_onboarding
from ...recommender.pipeline import Pipeline, Query
from ...recommender.scoring import neighbours
from ...recommender.scoring.affinity import Origins
from ...recommender.scoring.feedback import Feedback
from ...recommender.scoring.spaces import KeywordSpace, SentenceSpace
from ...store import predetermined, profiles, ratings
from .. import preferences
from ..context import Context, PageRef, check_window, no_such_page
from ..results import Result
from .cursors import Cursor
from .items import items_of
from .onboarding import offer
from .queries import feedback_of, hidden_or_read, ids_of, profile_query, query_for

MAX_RATINGS_GIVEN = 20_000


def for_profile(
    context: Context, profile_id: int, limit: int, scorer: str | None, order: str | None, variety: bool, saved: bool
) -> Result:
    check_window(limit)
    db = context.db
    ordered = _ordered(context, order, profiles.settings(db, profile_id).preference if saved else None)
    snapshot, query = profile_query(context, profile_id, scorer, variety=variety, **ordered)
    likes = int(np.count_nonzero(query.feedback.stars >= LIKE))
    if likes < LIKES_NEEDED:
        if order:
            preferences.check(context, order)
        query = replace(query, excluded=ids_of(ratings.marked(db, profile_id, "hidden")))
        return offer(context, profile_id, snapshot, query, limit, LIKES_NEEDED - likes)
    excluded = ids_of(hidden_or_read(context, profile_id), predetermined.named(db), predetermined.picks(db, profile_id))
    return _result(context, snapshot, replace(query, excluded=excluded), limit, profile_id)


def continued(context: Context, profile_id: int, name: str, limit: int) -> Result:
    check_window(limit)
    cursor = context.cursors.get(name, profile_id)
    snapshot = cursor.snapshot() or context.index.snapshot(cursor.query.feedback.ratings.ids)
    return _result(context, snapshot, cursor.query, limit, profile_id, cursor.given)


def for_ratings(
    context: Context, given: Mapping[str, int], limit: int, scorer: str | None, order: str | None, variety: bool
) -> Result:
    check_window(limit)
    if len(given) > MAX_RATINGS_GIVEN:
        raise TooLarge(f"A request may hold at most {MAX_RATINGS_GIVEN:,} ratings")
    with context.db.read():
        stars = {context.page_id(url): check_stars(value) for url, value in given.items()}
    if max(stars.values(), default=0) < LIKE:
        raise BadInput(f"The ratings need at least one like: a page with {LIKE} or 5 stars")
    fields = {"scorer": check_scorer(scorer or "blend"), "excluded": ids_of(predetermined.named(context.db))}
    asked = query_for(context, Feedback.of_ratings(stars), variety=variety, **fields, **_ordered(context, order))
    return _result(context, *asked, limit)


def related(
    context: Context, page: PageRef, limit: int, order: str | None, source_id: int | None, profile_id: int | None = None
) -> Result:
    check_window(limit)
    if source_id is not None:
        context = Context(context.shared, PUBLIC)
    seed, fields = Feedback.of_ratings({context.page_id(page): 5}), _ordered(context, order)
    if profile_id:
        fields["excluded"] = ids_of(hidden_or_read(context, profile_id), feedback_of(context, profile_id).ratings.ids)
        fields["mutes"] = tuple(profiles.mutes(context.db, profile_id))
    snapshot, query = query_for(context, seed, scorer=None, variety=True, source_id=source_id, **fields)
    [row] = snapshot.rows_of(seed.ids)
    if row < 0 or source_id not in (None, snapshot.column("source")[row]):
        raise no_such_page(page)
    return _result(context, snapshot, query, limit, profile_id)


def best_match(context: Context, profile_id: int, page_ids: Sequence[int]) -> list[int]:
    ids = ids_of(page_ids)
    return pipeline.best_match(*profile_query(context, profile_id, needed=ids), ids).tolist()


def related_for_all(
    context: Context, page_ids: Sequence[int], limit: int
) -> Iterator[tuple[int, list[tuple[int, float]]]]:
    """For each of the pages, the ids and scores of the others among them that are most like it."""
    check_window(limit)
    snapshot = context.index.snapshot(ids_of(page_ids))
    rows = np.flatnonzero(snapshot.mask_of(page_ids))
    for row, found in zip(rows, neighbours.among(snapshot, rows), strict=True):
        yield int(snapshot.ids[row]), [(int(snapshot.ids[other]), score) for other, score in islice(found, limit)]


def warm_up(context: Context) -> None:
    snapshot = context.index.snapshot()
    for make in (SentenceSpace, KeywordSpace, Origins):
        snapshot.derived(make)
    if not len(snapshot):  # The first pages to rate are about to be chosen.
        warm_up_onboarding()
    context.index.watch()


def _ordered(context: Context, expression: str | None, saved: str | None = None) -> dict[str, Any]:
    """A query's order, and the pages that its own expression names, which must exist."""
    needed = preferences.pages_named(context, preferences.read(expression))
    return {"order": preferences.read(expression, saved), "needed": needed}


def _result(
    context: Context,
    snapshot: Snapshot,
    query: Query,
    limit: int,
    profile_id: int | None = None,
    given: Sequence[int] = (),
) -> Result:
    run = Pipeline(preferences.tables(context, snapshot, query.now), query)
    batches = (items_of(context, query, batch) for batch in run.batches(given, limit))
    items = list(islice(chain.from_iterable(batches), limit))
    cursor = None
    if profile_id and len(items) == limit and len(given) + limit < len(run):
        given = [*given, *(item.page.id for item in items)]
        cursor = context.cursors.put(Cursor(profile_id, weakref.ref(snapshot), query, given))
    return Result(True, items, muted=run.muted, order=str(run.order), next=cursor, arrivals=run.arrivals)
