"""Variety: which page takes each place of an order, among those that only their scores set apart.

The exact order decides what kind of page each place holds, so no stated preference is ever crossed. Places are filled
a block at a time, and a block never depends on how many were asked for, so a longer list starts with the shorter one.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np

from ...common.dates import DAY
from ..index.snapshot import Snapshot
from ..scoring.scorers import Scoring
from ..topk import best
from .interests import interests_of
from .near_duplicates import NearDuplicateFilter

BLOCK = 20
VARIED_PLACES = 200
"""Further down, pages come by merit alone."""

FRESH_BONUS = 0.3
FRESH_HALF_LIFE_DAYS = 5
IGNORED_DAYS = 30
IGNORED_FADE = 0.6
"""What is left of a page's merit after each earlier day on which it was shown and not rated."""

# What is left of a page's merit, by how many pages of its site the block already has. Never nothing: a list is
# better crowded than filled with pages of no interest.
_SITE_DECAY = (1, 1, 1, 0.85, 0.6, 0.3, *[0.15] * BLOCK)
_FRESHNESS_BY_AGE = (1 + FRESH_BONUS * 0.5 ** (np.arange(200) / FRESH_HALF_LIFE_DAYS)).astype(np.float32)
_POOL = 60
_SHORTLIST = 20
_WHOLE_POOL = 300
_EARLY_SLACK = 0.7
_OVERALL = 0.5
"""How much a page's overall merit counts beside its fit, when it is picked for one interest."""
_WORTH_A_PLACE = 0.15
"""An interest gives up its place when its best page fits it less than this part of the best fit in the pool."""

RankedRow = tuple[int, int]
"""A row and its layer."""


def boost(snapshot: Snapshot, now: int, ignored: np.ndarray) -> np.ndarray:
    """A factor for each page's score: above 1 while it is fresh, and lower for each time that it is in `ignored`."""
    factors = _FRESHNESS_BY_AGE.take(now // DAY - snapshot.derived(_days), mode="clip")
    np.multiply.at(factors, ignored[ignored >= 0], np.float32(IGNORED_FADE))
    return factors


def _days(snapshot: Snapshot) -> np.ndarray:
    """Whole days, so that a list holds still from one hour to the next."""
    return snapshot.scan(lambda block: (block.when // DAY).astype(np.int32))


def _scaled(values: np.ndarray, factors: np.ndarray) -> np.ndarray:
    """A larger factor raises a value, also a negative one."""
    return values + np.abs(values) * (factors - 1)


class Diversifier:
    """Fills an order's places greedily, by adjusted score (score times boost), interests' shares and sites."""

    def __init__(
        self, scoring: Scoring, candidates: np.ndarray, duplicates: NearDuplicateFilter, boost: np.ndarray
    ) -> None:
        self._scoring = scoring
        self._duplicates = duplicates
        self._left = candidates.copy()
        self._boost = boost
        self._sites = scoring.space.snapshot.column("site")
        self._interests = interests_of(scoring)
        self._shortlists = self._interests.shortlists()

    @cached_property
    def _adjusted(self) -> np.ndarray:
        return _scaled(self._scoring.scores, self._boost)

    def arrange(self, places: Iterable[RankedRow], peers_of: Callable[[int], np.ndarray]) -> Iterator[RankedRow]:
        block, filled = _Block(self._interests.shares), 0
        for row, layer in places:
            chosen = self._fill(block, row, peers_of, varied=filled < VARIED_PLACES)
            if chosen is not None:
                yield chosen, layer
                filled += 1
                if filled % BLOCK == 0 and filled <= VARIED_PLACES:
                    block = _Block(self._interests.shares)

    def _fill(self, block: "_Block", row: int, peers_of: Callable[[int], np.ndarray], varied: bool) -> int | None:
        """A peer of `row` that tells a new story, if one is left."""
        pool = next((pool for pool in block.pools if pool.peers[row]), None)
        while True:
            if pool is None or not pool.open.any():
                peers = peers_of(row) if pool is None else pool.peers
                if pool is not None:
                    block.pools.remove(pool)
                pool = self._pool(peers, varied)
                if not len(pool.rows):
                    return None
                block.pools = [pool, *block.pools[: BLOCK - 1]]
            place, interest = block.choose(pool) if varied else (int(pool.open.argmax()), 0)
            chosen = int(pool.rows[place])
            pool.open[place] = self._left[chosen] = False
            if self._duplicates.admit(chosen):
                block.count(int(pool.sites[place]), interest)
                return chosen

    def _pool(self, peers: np.ndarray, varied: bool) -> "_Pool":
        """The peers that could take a place: the best, the best of less common sites, and the best of each interest."""
        among = peers & self._left
        count = np.count_nonzero(among)
        if count <= _WHOLE_POOL:
            rows = np.flatnonzero(among)
        else:
            adjusted = np.where(among, self._adjusted, -np.inf)
            found = [best(adjusted, _POOL if varied else _WHOLE_POOL)]
            if varied:
                found += self._from_other_sites(adjusted, self._sites, found[0])
                found += [led[best(np.where(among[led], rough, -1), _SHORTLIST)] for led, rough in self._shortlists]
            rows = np.unique(np.concatenate(found))
            rows = rows[among[rows]]
        rows = rows[np.argsort(-self._adjusted[rows], kind="stable")]
        shared = varied and len(self._interests) > 1 and len(rows) > 1
        fit = _scaled(self._interests.fit(rows), self._boost[rows, None]) if shared else None
        return _Pool(peers, rows, self._adjusted[rows], self._sites[rows], fit)

    @staticmethod
    def _from_other_sites(adjusted: np.ndarray, sites: np.ndarray, found: np.ndarray) -> list[np.ndarray]:
        more = []
        for _ in range(4):
            [(site, count)] = Counter(sites[found].tolist()).most_common(1)
            if count < len(found) / 4:
                break
            adjusted = np.where(sites == site, -np.inf, adjusted)
            found = best(adjusted, _POOL // 2)
            if adjusted[found[0]] == -np.inf:
                break
            more.append(found)
        return more


class _Pool:
    def __init__(
        self, peers: np.ndarray, rows: np.ndarray, adjusted: np.ndarray, sites: np.ndarray, fit: np.ndarray | None
    ) -> None:
        self.peers, self.rows, self.adjusted, self.sites, self.fit = peers, rows, adjusted, sites, fit
        self.open = np.ones(len(rows), bool)


class _Block:
    """Twenty places, and what has filled them so far."""

    def __init__(self, shares: np.ndarray) -> None:
        self.pools: list[_Pool] = []
        self._shares: list[float] = shares.tolist()
        self._given = [0] * max(len(shares), 1)
        self._sites: Counter[int] = Counter()

    def count(self, site: int, interest: int) -> None:
        self._sites[site] += 1
        self._given[interest] += 1

    def choose(self, pool: _Pool) -> tuple[int, int]:
        """The best of the pool, or the best for an interest that has fallen behind its share; and whose it is."""
        site_decay = np.ones(len(pool.rows), np.float32)
        for site, count in self._sites.items():
            if _SITE_DECAY[count] < 1:
                site_decay[pool.sites == site] = _SITE_DECAY[count]

        def best_by(values: np.ndarray) -> int:
            return int(np.where(pool.open, _scaled(values, site_decay), -np.inf).argmax())

        if pool.fit is None:
            return best_by(pool.adjusted), 0
        for interest in self._behind():
            place = best_by(pool.fit[:, interest] + _OVERALL * pool.adjusted)
            if pool.fit[place, interest] >= _WORTH_A_PLACE * pool.fit.max():
                return place, interest
        place = best_by(pool.adjusted)
        return place, int(pool.fit[place].argmax())

    def _behind(self) -> list[int]:
        filled = self._sites.total()
        # An interest may lag further behind early in a block, where the best pages overall matter most.
        slack = _EARLY_SLACK * (1 - (filled + 1) / BLOCK)
        last_chance = self._given.count(0) >= BLOCK - filled - 2
        owed = [
            share * (filled + 1) - given - slack + BLOCK * (last_chance and not given)
            for share, given in zip(self._shares, self._given, strict=True)
        ]
        return sorted((interest for interest, debt in enumerate(owed) if debt >= 1), key=lambda one: -owed[one])
