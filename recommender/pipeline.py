"""From a query to a list: candidates, scores, the order, variety and reasons."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, groupby, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..common.errors import NotFound
from ..common.feedback import InterestLevel, Signal
from ..common.records import PUBLIC
from .index.snapshot import Snapshot
from .orders import SO, Order, rank, score_peers
from .preferences import tweaks
from .preferences.comparisons import with_comparisons
from .preferences.misses import misses
from .preferences.mutes import Mutes, drop_muted
from .preferences.page_table import PageTables
from .rerank.diversity import Diversifier, RankedRow
from .rerank.exploration import Explorer
from .rerank.interests import Interests
from .rerank.near_duplicates import NearDuplicateFilter
from .rerank.today import Habits, Today
from .scoring.feedback import Feedback
from .scoring.reasons import Reason, reasons
from .scoring.scorers import SCORERS, likeness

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
    feedback: Feedback
    scorer: str | None
    """None asks for the pages related to the one rated page."""
    latest_three: bool = False
    excluded: np.ndarray = field(default_factory=_no_ids)
    """Pages that are left out beside the rated ones: hidden, read or predetermined."""
    mutes: Mutes = ()
    source_id: int | None = None
    interest_levels: Mapping[int, InterestLevel] = field(default_factory=dict)
    habits: Habits | None = None
    """Only a profile's own list has these. They make it today's, and let it explore."""

    @property
    def size(self) -> int:
        """About how many numbers it holds."""
        return 3 * len(self.feedback) + len(self.excluded) + (2 * len(self.habits.passed_over) if self.habits else 0)


class Recommendation(NamedTuple):
    page_id: int
    score: float
    layer: int
    reason: Reason
    misses: Sequence[Order]
    new: bool
    exploring: bool


class Model:
    """What a query's feedback amounts to: a scoring and interests."""

    def __init__(self, snapshot: Snapshot, query: Query) -> None:
        feedback, self._levels = query.feedback.within(snapshot), query.interest_levels
        if query.scorer:
            self._plain = SCORERS[query.scorer](snapshot, feedback, query.latest_three)
        elif len(feedback):
            self._plain = likeness(snapshot, *snapshot.rows_of(feedback.ids))
        else:
            raise NotFound("The page that this list starts from is no longer in the library")
        follows_levels = self._levels and query.scorer != "classic"
        self.scoring = self.interests.reweighted(self._plain) if follows_levels else self._plain

    @cached_property
    def interests(self) -> Interests:
        return Interests(self._plain, self._levels)


def best_match(snapshot: Snapshot, query: Query, ids: np.ndarray) -> np.ndarray:
    """The same ids, the best first. Equal ones keep their order, and any that the snapshot lacks go last."""
    rows, scoring = snapshot.rows_of(ids), Model(snapshot, query).scoring
    values, known = np.full(len(ids), -np.inf), rows[rows >= 0]
    today = Today(snapshot, query.now, query.habits)
    values[rows >= 0] = today.adjusted(known, scoring.at(known), scoring.deviation, scoring.bonus(known))
    return ids[np.argsort(-values, kind="stable")]


class Pipeline:
    """One query, run on the snapshot that `tables` describes."""

    def __init__(self, tables: PageTables, query: Query) -> None:
        self._db, self._snapshot, self._query = tables.db, tables.snapshot, query
        self.order = query.order or BY_SCORE
        self._anchors = np.array([tables.page_id(url) for url in tweaks.anchors(self.order)], np.int64)
        self._candidates = self._find_candidates()
        self.muted = drop_muted(self._db, self._snapshot, query.mutes, self._candidates)
        self._model = Model(self._snapshot, query)
        self._scoring = self._model.scoring
        self._table = tables.table(self._scoring, alike=query.scorer is None)
        self._today = Today(self._snapshot, query.now, query.habits)
        self._new = self._today.arrivals() & self._candidates
        self._explorers: list[Explorer] = []

    def __len__(self) -> int:
        """The number of candidates. The list is shorter if some are copies of others."""
        return int(np.count_nonzero(self._candidates))

    @property
    def arrivals(self) -> int:
        """How many of the candidates have arrived since the last visit."""
        return int(np.count_nonzero(self._new))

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
        left_out = np.concatenate([query.feedback.ratings.ids, query.excluded, self._anchors])
        candidates = visible & ~snapshot.mask_of(left_out)
        candidates[snapshot.ids.searchsorted(query.last_id, side="right") :] = False
        return candidates

    def _rank(self, order: Order | None, wanted: int) -> Iterator[RankedRow]:
        """The exact order, or with variety each of its places filled by a page that only its score sets apart."""
        order, query = order or BY_SCORE, self._query
        if not query.variety:
            return self._exact(order, wanted)
        exact, peers_of = self._exact(order, wanted + 5), query.scorer and score_peers(order, self._table)
        if not peers_of:
            duplicates = self._duplicate_filter()
            return ((row, layer) for row, layer in exact if duplicates.admit(row))
        explorer = Explorer(self._scoring, query.now) if query.habits else None
        self._explorers += filter(None, [explorer])
        # Going through thousands of ratings mostly leaves the interpreter free, so it takes another core.
        interests, _, duplicates = self._snapshot.run(
            lambda: self._model.interests, lambda: self._scoring.centroid, self._duplicate_filter
        )
        diversifier = Diversifier(self._scoring, interests, self._today, self._candidates, duplicates, explorer)
        # By score alone every page is a peer of any other, so only the pages that may get a place need a score.
        return diversifier.arrange(((0, layer) for layer in count(1)) if order == BY_SCORE else exact, peers_of)

    def _duplicate_filter(self) -> NearDuplicateFilter:
        """It leaves out copies of the pages that were rated, hidden or opened, and of those that the order names."""
        feedback = self._query.feedback
        rows = self._snapshot.rows_of(np.append(feedback.ids[feedback.signals != Signal.PASSED_OVER], self._anchors))
        return NearDuplicateFilter(self._snapshot, rows[(rows >= 0) & ~self._candidates[rows]])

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
        columns = self._snapshot.ids[rows].tolist(), self._scoring.at(rows).tolist(), layers.tolist()
        why, missed = reasons(self._db, self._scoring, rows), misses(self.order, self._table, rows)
        exploring = [any(row in explorer.chosen for explorer in self._explorers) for row in rows.tolist()]
        return list(map(Recommendation, *columns, why, missed, self._new[rows].tolist(), exploring))


def _renumbered(ranked: Iterable[RankedRow]) -> Iterator[RankedRow]:
    """Layers counted from 1 again, since leaving out a copy of a story may have emptied one."""
    for layer, (_, members) in enumerate(groupby(ranked, key=itemgetter(1)), 1):
        yield from ((row, layer) for row, _ in members)
