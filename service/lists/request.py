"""Everything that decides one list, and the list that follows from it."""

import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

import numpy as np

from ...common.errors import NotFound
from ...common.records import PUBLIC
from ...recommender import listing
from ...recommender.index.snapshot import Snapshot
from ...recommender.orders import Order, Table, score_peers, unmet
from ...recommender.preferences import tweaks
from ...recommender.preferences.mutes import drop_muted
from ...recommender.rerank.diversity import Place, Variety, lean
from ...recommender.rerank.near_duplicates import Stories
from ...recommender.scoring.reasons import reasons
from ...recommender.scoring.scorers import SCORERS, Ratings, Scoring, likeness
from ...store import page_queries
from .. import preferences
from ..context import Context
from ..results import Because, Influence, Item


def no_ids() -> np.ndarray:
    return np.empty(0, np.int64)


@dataclass(frozen=True, kw_only=True)
class Request:
    """Small enough to keep for a cursor. It holds its snapshot weakly, and outlives it by ignoring later pages."""

    snapshot: weakref.ref[Snapshot]
    last_id: int
    now: int
    order: Order | None
    variety: bool
    ratings: Ratings
    scorer: str | None
    """None asks for the pages related to the one rated page."""
    latest_three: bool = False
    hidden: np.ndarray = field(default_factory=no_ids)
    withheld: np.ndarray = field(default_factory=no_ids)
    """The predetermined pages."""
    ignored: np.ndarray = field(default_factory=no_ids)
    """A page for each earlier day on which it was shown."""
    mutes: tuple[tuple[str, str], ...] = ()
    source_id: int | None = None

    @property
    def size(self) -> int:
        return 3 * len(self.ratings) + len(self.hidden) + len(self.withheld) + len(self.ignored)


class Answer:
    def __init__(self, context: Context, request: Request) -> None:
        self._context, self._request = context, request
        self._snapshot = snapshot = request.snapshot() or context.index.snapshot(request.ratings.ids)
        self._ratings = request.ratings.within(snapshot)
        self._scoring = self._score()
        self.order = request.order or listing.BY_SCORE
        tables = preferences.tables(context, snapshot, request.now)
        self._table: Table = tables.table(self._scoring, alike=request.scorer is None)

        anchors = snapshot.rows_of(map(context.page_id_or_0, tweaks.anchors(self.order)))
        known = np.concatenate([snapshot.rows_of(self._ratings.ids), snapshot.rows_of(request.hidden), anchors])
        self._known = known[known >= 0]
        self._candidates = self._visible() & ~snapshot.mask_of(request.withheld)
        self._candidates[self._known] = False
        self._candidates[snapshot.ids.searchsorted(request.last_id, side="right") :] = False
        self.muted = drop_muted(context.db, snapshot, request.mutes, self._candidates)

    def _score(self) -> Scoring:
        if self._request.scorer is None:
            if not len(self._ratings):
                raise NotFound("The page that this list starts from is no longer in the library")
            return likeness(self._snapshot, *self._snapshot.rows_of(self._ratings.ids))
        return SCORERS[self._request.scorer](self._snapshot, self._ratings, self._request.latest_three)

    def _visible(self) -> np.ndarray:
        snapshot, request = self._snapshot, self._request
        articles = snapshot.recommendable_to(self._context.account)
        if request.source_id is not None:
            return articles & (snapshot.column("source") == request.source_id)
        if request.scorer is None and self._context.account != PUBLIC:
            return articles | (snapshot.column("holder") == self._context.account)
        return articles

    def _places(self, wanted: int) -> Iterator[Place]:
        request, snapshot = self._request, self._snapshot
        if not request.variety:
            return listing.exact(self.order, self._table, self._candidates, wanted)
        places = listing.exact(self.order, self._table, self._candidates, wanted + 5)
        peers_of = request.scorer and score_peers(self.order, self._table)
        if not peers_of:
            return listing.one_per_story(places, Stories(snapshot, self._known))
        _, variety = snapshot.run(lambda: self._scoring.scores, self._variety)
        return variety.arrange(places, peers_of)

    def _variety(self) -> Variety:
        request, snapshot = self._request, self._snapshot
        leaning = lean(snapshot, request.now, snapshot.rows_of(request.ignored))
        return Variety(self._scoring, self._candidates, Stories(snapshot, self._known), leaning)

    def items(self, given: Sequence[int], limit: int) -> tuple[list[Item], bool]:
        """The next items after those with the `given` ids, and whether more may follow."""
        ids, skipped = self._snapshot.ids, set(given)
        ordered = listing.renumbered(self._places(len(given) + limit))
        following = (place for place in ordered if ids[place[0]] not in skipped)
        items: list[Item] = []
        while places := list(islice(following, limit - len(items))):  # Again if some have since left the library.
            items += self._described(places)
        return items, len(items) == limit and len(given) + limit < int(np.count_nonzero(self._candidates))

    def _described(self, places: list[Place]) -> list[Item]:
        context = self._context
        rows = np.array([row for row, _ in places], np.intp)
        ids = self._snapshot.ids[rows].tolist()
        why = reasons(context.db, self._scoring, rows)
        named = {page for reason in why for page in reason.contributions}
        pages, titles = page_queries.by_id(context.db, ids), page_queries.titles(context.db, named)
        stars = self._ratings.stars_of(named) if self._request.scorer else {}
        worded = cache(lambda wish: preferences.phrases(context, [wish])[0])
        return [
            Item(
                pages[page],
                score,
                layer,
                Because(
                    [
                        Influence(*titles[rated], stars.get(rated), part)
                        for rated, part in reason.contributions.items()
                        if rated in titles
                    ],
                    reason.words,
                ),
                [worded(wish) for wish in missed],
            )
            for page, score, (_, layer), reason, missed in zip(
                ids, self._scoring.scores[rows].tolist(), places, why, unmet(self.order, self._table, rows), strict=True
            )
            if page in pages
        ]
