"""The lists that a library gives: a profile's, one for ratings given on the spot, and related pages."""

import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import numpy as np

from ...common.dates import DAY
from ...common.errors import BadInput, StoreError, TooLarge
from ...common.records import LIKE, PUBLIC
from ...profile.ratings import LIKES_NEEDED, check_stars
from ...profile.validation import check_scorer
from ...recommender.index.index import numbers
from ...recommender.index.snapshot import Snapshot
from ...recommender.pipeline import Pipeline, Query
from ...recommender.rerank.diversity import BLOCK, IGNORED_DAYS
from ...recommender.scoring import neighbours
from ...recommender.scoring.scorers import Ratings
from ...recommender.scoring.spaces import KeywordSpace, TermSpace
from ...store import predetermined, profiles, ratings
from .. import preferences
from ..context import Context, PageRef, check_window, no_such_page
from ..results import Result
from . import onboarding
from .cursors import Cursor
from .items import items_of

MAX_RATINGS_GIVEN = 20_000


def ratings_of(context: Context, profile_id: int) -> Ratings:
    return Ratings.unpacked(numbers(ratings.packed(context.db, profile_id)))


def for_profile(
    context: Context, profile_id: int, limit: int, scorer: str | None, order: str | None, variety: bool, saved: bool
) -> Result:
    check_window(limit)
    db, today = context.db, context.now() // DAY
    settings, rated = profiles.settings(db, profile_id), ratings_of(context, profile_id)
    snapshot, query = _query(
        context,
        rated,
        [order, settings.preference if saved else None],
        scorer=check_scorer(scorer or settings.scorer),
        variety=variety,
        latest_three=settings.latest_three,
        predetermined=_ids(predetermined.named(db) + predetermined.picks(db, profile_id)),
        ignored=_ids(profiles.shown_between(db, profile_id, today - IGNORED_DAYS, today - 1)),
        **_kept_out(context, profile_id),
    )
    likes = np.count_nonzero(rated.stars >= LIKE)
    if likes < LIKES_NEEDED:
        if order:
            preferences.check(context, order)
        return onboarding.offer(context, profile_id, snapshot, query, limit, LIKES_NEEDED - int(likes))
    result = _result(context, snapshot, query, limit, profile_id)
    if variety and not order:
        _note_shown(context, profile_id, today, [item.page.id for item in result.items[:BLOCK]])
    return result


def continued(context: Context, profile_id: int, name: str, limit: int) -> Result:
    check_window(limit)
    cursor = context.cursors.get(name, profile_id)
    snapshot = cursor.snapshot() or context.index.snapshot(cursor.query.ratings.ids)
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
    options = {"scorer": check_scorer(scorer or "blend"), "predetermined": _ids(predetermined.named(context.db))}
    return _result(context, *_query(context, Ratings.by_hand(stars), [order], variety=variety, **options), limit)


def related(
    context: Context, page: PageRef, limit: int, order: str | None, source_id: int | None, profile_id: int | None = None
) -> Result:
    check_window(limit)
    if source_id is not None:
        context = Context(context.shared, PUBLIC)
    seed = Ratings.by_hand({context.page_id(page): 5})
    kept_out = _kept_out(context, profile_id) if profile_id else {}
    snapshot, query = _query(context, seed, [order], scorer=None, variety=True, source_id=source_id, **kept_out)
    [row] = snapshot.rows_of(seed.ids)
    if row < 0 or source_id not in (None, snapshot.column("source")[row]):
        raise no_such_page(page)
    return _result(context, snapshot, query, limit, profile_id)


def related_for_all(
    context: Context, page_ids: Sequence[int], limit: int
) -> Iterator[tuple[int, list[tuple[int, float]]]]:
    """For each of the pages, the ids and scores of the others among them that are most like it."""
    check_window(limit)
    snapshot = context.index.snapshot(_ids(page_ids))
    rows = np.flatnonzero(snapshot.mask_of(page_ids))
    for row, found in zip(rows, neighbours.among(snapshot, rows), strict=True):
        yield int(snapshot.ids[row]), [(int(snapshot.ids[other]), score) for other, score in islice(found, limit)]


def warm_up(context: Context) -> None:
    snapshot = context.index.snapshot()
    snapshot.derived(TermSpace)
    snapshot.derived(KeywordSpace)
    context.index.watch()


def _ids(ids: Any) -> np.ndarray:
    return np.fromiter(ids, np.int64, len(ids))


def _kept_out(context: Context, profile_id: int) -> dict[str, Any]:
    db = context.db
    return {"hidden": _ids(ratings.marked(db, profile_id, "hidden")), "mutes": tuple(profiles.mutes(db, profile_id))}


def _query(context: Context, rated: Ratings, expressions: list[str | None], **rest: Any) -> tuple[Snapshot, Query]:
    """A query, and a snapshot with every page that it names. `expressions` are its own, and then any saved one."""
    named = preferences.pages_named(context, preferences.read(expressions[0]))
    snapshot = context.index.snapshot(np.concatenate([rated.ids, _ids(named)]))
    last_id, order = int(snapshot.ids[-1]) if len(snapshot) else 0, preferences.read(*expressions)
    query = Query(account=context.account, now=context.now(), last_id=last_id, order=order, ratings=rated, **rest)
    return snapshot, query


def _result(
    context: Context,
    snapshot: Snapshot,
    query: Query,
    limit: int,
    profile_id: int | None = None,
    given: Sequence[int] = (),
) -> Result:
    pipeline = Pipeline(preferences.tables(context, snapshot, query.now), query)
    batches = (items_of(context, query, batch) for batch in pipeline.batches(given, limit))
    items = list(islice(chain.from_iterable(batches), limit))
    cursor = None
    if profile_id and len(items) == limit and len(given) + limit < len(pipeline):
        given = [*given, *(item.page.id for item in items)]
        cursor = context.cursors.put(Cursor(profile_id, weakref.ref(snapshot), query, given))
    return Result(True, items, muted=pipeline.muted, order=str(pipeline.order), next=cursor)


def _note_shown(context: Context, profile_id: int, today: int, pages: list[int]) -> None:
    """A list is worth more than the note that it was shown, so this waits for no other writer and fails quietly."""
    db = context.db
    if new := set(pages).difference(profiles.shown_between(db, profile_id, today, today)):
        with suppress(StoreError), db.write(durable=False, patience=0):
            profiles.note_shown(db, profile_id, today, new, forget_before=today - IGNORED_DAYS)
