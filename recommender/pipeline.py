"""From a query to a list: candidates, scores, the order, variety and reasons."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..common.errors import NotFound
from ..common.records import PUBLIC
from .orders import SO, Order, rank, score_peers
from .preferences import tweaks
from .preferences.comparisons import with_comparisons
from .preferences.misses import misses
from .preferences.mutes import Mutes, drop_muted
from .preferences.page_table import PageTables
from .rerank.diversity import Diversifier, RankedRow, boost
from .rerank.near_duplicates import NearDuplicateFilter
from .scoring.reasons import Reason, reasons
from .scoring.scorers import SCORERS, Ratings, Scoring, likeness

BY_SCORE = SO("score")


def _no_ids() -> np.ndarray:
    return np.empty(0, np.int64)


@dataclass(frozen=True, kw_only=True)
class Query:
    """Everything that decides a list, beside the library itself. Pages are named by id."""

    account: int
    now: int
    last_id: int
    """Later pages are left out, so that a list can be continued while the library grows."""
    order: Order | None
    variety: bool
    ratings: Ratings
    scorer: str | None
    """None asks for the pages related to the one rated page."""
    latest_three: bool = False
    hidden: np.ndarray = field(default_factory=_no_ids)
    predetermined: np.ndarray = field(default_factory=_no_ids)
    ignored: np.ndarray = field(default_factory=_no_ids)
    """A page for each earlier day on which it was shown."""
    mutes: Mutes = ()
    source_id: int | None = None

    @property
    def size(self) -> int:
        return 3 * len(self.ratings) + len(self.hidden) + len(self.predetermined) + len(self.ignored)


class Recommendation(NamedTuple):
    page_id: int
    score: float
    layer: int
    reason: Reason
    misses: Sequence[Order]


class Pipeline:
    """One query, run on the snapshot that `tables` describes."""

    def __init__(self, tables: PageTables, query: Query) -> None:
        self._db, self._snapshot, self._query = tables.db, tables.snapshot, query
        self.order = query.order or BY_SCORE
        anchors = np.array([tables.page_id(url) for url in tweaks.anchors(self.order)], np.int64)
        self._known = np.flatnonzero(self._snapshot.mask_of(np.concatenate([query.ratings.ids, query.hidden, anchors])))
        self._candidates = self._find_candidates()
        self.muted = drop_muted(self._db, self._snapshot, query.mutes, self._candidates)
        self._scoring = self._score()
        self._table = tables.table(self._scoring, alike=query.scorer is None)

    def __len__(self) -> int:
        """The number of candidates. The list is shorter if some are copies of others."""
        return int(np.count_nonzero(self._candidates))

    def batches(self, given: Sequence[int], size: int) -> Iterator[list[Recommendation]]:
        """The list, `size` at a time, without the pages whose ids are `given`."""
        ranked = with_comparisons(
            self._query.order, self._table, self._candidates, lambda order: self._rank(order, len(given) + size)
        )
        ids, skipped = self._snapshot.ids, set(given)
        following = ((row, layer) for row, layer in _renumbered(ranked) if ids[row] not in skipped)
        while batch := list(islice(following, size)):
            yield self._explain(batch)

    def _find_candidates(self) -> np.ndarray:
        snapshot, query = self._snapshot, self._query
        visible = snapshot.recommendable_to(query.account)
        if query.source_id is not None:
            visible = visible & (snapshot.column("source") == query.source_id)
        elif query.scorer is None and query.account != PUBLIC:
            visible = visible | (snapshot.column("holder") == query.account)
        candidates = visible & ~snapshot.mask_of(query.predetermined)
        candidates[self._known] = False
        candidates[snapshot.ids.searchsorted(query.last_id, side="right") :] = False
        return candidates

    def _score(self) -> Scoring:
        snapshot, query = self._snapshot, self._query
        ratings = query.ratings.within(snapshot)
        if query.scorer:
            return SCORERS[query.scorer](snapshot, ratings, query.latest_three)
        if not len(ratings):
            raise NotFound("The page that this list starts from is no longer in the library")
        return likeness(snapshot, *snapshot.rows_of(ratings.ids))

    def _rank(self, order: Order | None, wanted: int) -> Iterator[RankedRow]:
        """The exact order, or with variety each of its places filled by a page that only its score sets apart."""
        snapshot, query, order = self._snapshot, self._query, order or BY_SCORE
        if not query.variety:
            return self._exact(order, wanted)
        exact, duplicates = self._exact(order, wanted + 5), NearDuplicateFilter(snapshot, self._known)
        peers_of = query.scorer and score_peers(order, self._table)
        if not peers_of:
            return ((row, layer) for row, layer in exact if duplicates.admit(row))
        boosts = boost(snapshot, query.now, snapshot.rows_of(query.ignored))
        return Diversifier(self._scoring, self._candidates, duplicates, boosts).arrange(exact, peers_of)

    def _exact(self, order: Order, wanted: int) -> Iterator[RankedRow]:
        """The first `wanted` are worked out at once, and more only if they are read."""
        done = 0
        while True:
            rows, layers = rank(order, self._table, wanted, self._candidates)
            yield from zip(rows[done:].tolist(), layers[done:].tolist(), strict=True)
            if len(rows) < wanted:
                return
            done, wanted = wanted, 2 * wanted + 20

    def _explain(self, ranked: list[RankedRow]) -> list[Recommendation]:
        rows, layers = np.array(ranked).T
        columns = self._snapshot.ids[rows].tolist(), self._scoring.scores[rows].tolist(), layers.tolist()
        why, missed = reasons(self._db, self._scoring, rows), misses(self.order, self._table, rows)
        return list(map(Recommendation, *columns, why, missed))


def _renumbered(ranked: Iterable[RankedRow]) -> Iterator[RankedRow]:
    """Layers counted from 1 again, since leaving out a copy of a story may have emptied one."""
    for layer, (_, members) in enumerate(groupby(ranked, key=itemgetter(1)), 1):
        yield from ((row, layer) for row, _ in members)
