"""The lists that a library gives: a profile's, one for ratings given on the spot, and related pages."""

import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from ...common.errors import BadInput, StoreError, TooLarge
from ...common.records import LIKE, PUBLIC
from ...profile.ratings import LIKES_NEEDED, check_stars
from ...profile.validation import check_scorer
from ...recommender.index.index import numbers
from ...recommender.preferences.page_table import DAY
from ...recommender.rerank.diversity import BLOCK, IGNORED_DAYS
from ...recommender.scoring import neighbours
from ...recommender.scoring.scorers import Ratings
from ...recommender.scoring.spaces import KeywordSpace, TermSpace
from ...store import predetermined, profiles, ratings
from .. import preferences
from ..context import Context, PageRef, check_window, no_such_page
from ..profiles import Profile
from ..results import Result
from . import onboarding
from .cursors import Cursor
from .request import Answer, Request

MAX_RATINGS_GIVEN = 20_000


def ratings_of(context: Context, profile_id: int) -> Ratings:
    return Ratings.unpacked(numbers(ratings.packed(context.db, profile_id)))


def for_profile(
    context: Context, profile: Profile, limit: int, scorer: str | None, order: str | None, variety: bool, saved: bool
) -> Result:
    check_window(limit)
    db, settings, today = context.db, profile.settings(), context.now() // DAY
    rated = ratings_of(context, profile.id)
    request = _request(
        context,
        rated,
        [order, settings.preference if saved else None],
        scorer=check_scorer(scorer or settings.scorer),
        variety=variety,
        latest_three=settings.latest_three,
        withheld=_ids(predetermined.named(db) + predetermined.picks(db, profile.id)),
        ignored=_ids(profiles.shown_between(db, profile.id, today - IGNORED_DAYS, today - 1)),
        **_kept_out(context, profile),
    )
    likes = np.count_nonzero(rated.stars >= LIKE)
    if likes < LIKES_NEEDED:
        if order:
            preferences.check(context, order)
        return onboarding.offer(context, profile, request, limit, LIKES_NEEDED - int(likes))
    result = _result(context, request, limit, profile)
    if variety and not order:
        _note_shown(context, profile.id, today, [item.page.id for item in result.items[:BLOCK]])
    return result


def continued(context: Context, profile: Profile, name: str, limit: int) -> Result:
    check_window(limit)
    cursor = context.cursors.get(name, (context.account, profile.id))
    return _result(context, cursor.request, limit, profile, cursor.given)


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
    request = _request(
        context,
        Ratings.by_hand(stars),
        [order],
        scorer=check_scorer(scorer or "blend"),
        variety=variety,
        withheld=_ids(predetermined.named(context.db)),
    )
    return _result(context, request, limit)


def related(
    context: Context,
    page: PageRef,
    limit: int,
    order: str | None,
    source_id: int | None,
    profile: Profile | None = None,
) -> Result:
    check_window(limit)
    if source_id is not None:
        context = Context(context.shared, PUBLIC)
    page_id = context.page_id(page)
    kept_out = _kept_out(context, profile) if profile else {}
    seed = Ratings.by_hand({page_id: 5})
    request = _request(context, seed, [order], scorer=None, variety=True, source_id=source_id, **kept_out)
    snapshot = context.index.snapshot(seed.ids)
    [row] = snapshot.rows_of(seed.ids)
    if row < 0 or source_id not in (None, snapshot.column("source")[row]):
        raise no_such_page(page)
    return _result(context, request, limit, profile)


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


def _kept_out(context: Context, profile: Profile) -> dict[str, Any]:
    return {"hidden": _ids(ratings.marked(context.db, profile.id, "hidden")), "mutes": tuple(profile.mutes())}


def _request(context: Context, rated: Ratings, expressions: list[str | None], **rest: Any) -> Request:
    """`expressions` are the query's own, and then any saved one."""
    asked = preferences.read(expressions[0])
    named = preferences.pages_named(context, asked)
    snapshot = context.index.snapshot(np.concatenate([rated.ids, _ids(named)]))
    return Request(
        snapshot=weakref.ref(snapshot),
        last_id=int(snapshot.ids[-1]) if len(snapshot) else 0,
        now=context.now(),
        order=preferences.read(*expressions) if any(expressions[1:]) else asked,
        ratings=rated,
        **rest,
    )


def _result(
    context: Context, request: Request, limit: int, profile: Profile | None = None, given: Sequence[int] = ()
) -> Result:
    answer = Answer(context, request)
    items, more = answer.items(given, limit)
    cursor = None
    if more and profile:
        given = [*given, *(item.page.id for item in items)]
        cursor = context.cursors.put(Cursor((context.account, profile.id), request, given))
    return Result(True, items, muted=answer.muted, order=str(answer.order), next=cursor)


def _note_shown(context: Context, profile_id: int, today: int, pages: list[int]) -> None:
    """A list is worth more than the note that it was shown, so this waits for no other writer and fails quietly."""
    db = context.db
    if new := set(pages).difference(profiles.shown_between(db, profile_id, today, today)):
        with suppress(StoreError), db.write(durable=False, patience=0):
            profiles.note_shown(db, profile_id, today, new, forget_before=today - IGNORED_DAYS)
