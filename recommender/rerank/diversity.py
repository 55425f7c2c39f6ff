"""Variety: which page takes each place of an order, among those that only their scores set apart.

The exact order decides what kind of page each place holds, so no stated preference is ever crossed. Places are filled
a block at a time, and a block never depends on how many were asked for, so a longer list starts with the shorter one.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..scoring.scorers import Scoring
from ..topk import best
from .exploration import Explorer
from .interests import NO_INTEREST, Interests
from .near_duplicates import NearDuplicateFilter
from .today import Tier, Today, scaled

BLOCK = 20
VARIED_PLACES = 200
"""Further down, pages come by tier and adjusted score alone."""
EXPLORING_PLACES = (11, 17)
"""Counted from 0 in each block."""

# What is left of a page's score, by how many pages of its site the block already has. Never nothing: a list is
# better crowded than filled with pages of no interest.
SITE_DECAY = (1, 1, 1, 1, 0.85, 0.4, *[0.15] * BLOCK)

_WHOLE_POOL, _BEST_OF_ALL, _BEST_OF_SOME = 300, 60, 20
NEARLY_AS_GOOD = 0.3
"""In the first half of a block, an interest gets its place only with a page this many deviations from the best."""
SUCCESS_WEIGHT = 1.0
"""In deviations, for a page whose interest has lately been e times as successful."""
_OVERALL = 0.25
"""How much a page's adjusted score counts beside its fit, when it is picked for one interest."""
_TURNED_DOWN = -3
"""In standard deviations, for the pages of an interest that was turned down, which then get only its share."""

RankedRow = tuple[int, int]
"""A row and its layer."""


@dataclass
class _Pool:
    """The pages of one tier, among one set of peers, that could take a place. The arrays run from the best down."""

    peers: np.ndarray
    tier: int
    rows: np.ndarray
    adjusted: np.ndarray
    sites: np.ndarray
    owners: np.ndarray
    fit: np.ndarray
    """To the interest that owns the page."""
    open: np.ndarray


class Diversifier:
    """Fills an order's places greedily: by tier, then by adjusted score, interests' shares and sites."""

    def __init__(
        self,
        scoring: Scoring,
        interests: Interests,
        today: Today,
        candidates: np.ndarray,
        duplicates: NearDuplicateFilter,
        explorer: Explorer | None,
    ) -> None:
        self._scoring, self._interests, self._today = scoring, interests, today
        self._duplicates, self._explorer = duplicates, explorer
        self._left, self._tiers = candidates.copy(), today.tiers()
        self._sites = scoring.space.snapshot.column("site")

    def arrange(self, places: Iterable[RankedRow], peers_of: Callable[[int], np.ndarray]) -> Iterator[RankedRow]:
        block, filled = _Block(self._interests.shares), 0
        for row, layer in places:
            chosen = self._fill(block, row, peers_of, varied=filled < VARIED_PLACES)
            if chosen is not None:
                yield chosen, layer
                filled += 1
                if filled % BLOCK == 0 and filled <= VARIED_PLACES:
                    block = _Block(self._interests.shares)
            elif not self._left.any():
                return

    def _fill(self, block: "_Block", row: int, peers_of: Callable[[int], np.ndarray], varied: bool) -> int | None:
        """A peer of `row` that tells a new story, if one is left."""
        pool = next((pool for pool in block.pools if pool.peers[row]), None)
        while True:
            while pool is None or not pool.open.any():
                fresh = self._pool(peers_of(row) if pool is None else pool.peers, varied)
                if fresh is None:
                    return None
                block.pools = [fresh, *(other for other in block.pools[: BLOCK - 1] if other is not pool)]
                pool = fresh
            place = self._explore(pool) if varied and block.filled in EXPLORING_PLACES else None
            if place is None:
                place = block.choose(pool, self._scoring.deviation) if varied else int(pool.open.argmax())
            chosen = int(pool.rows[place])
            pool.open[place] = self._left[chosen] = False
            if self._duplicates.admit(chosen) or pool.tier == Tier.ALWAYS:
                block.count(int(pool.sites[place]), int(pool.owners[place]))
                return chosen

    def _explore(self, pool: _Pool) -> int | None:
        if self._explorer is None or pool.tier == Tier.ALWAYS:
            return None
        places = np.flatnonzero(pool.open & ~self._today.from_sources(pool.rows, "less"))
        found = self._explorer.choose(pool.rows[places], pool.fit[places])
        return None if found is None else int(places[found])

    def _pool(self, peers: np.ndarray, varied: bool) -> _Pool | None:
        among = peers & self._left
        if not among.any():
            return None
        tier = self._tiers.min(where=among, initial=np.iinfo(np.int8).max)
        rows = np.flatnonzero(among & (self._tiers == tier))
        deviation = self._scoring.deviation
        adjusted = self._today.adjusted(rows, self._scoring.at(rows), deviation, self._scoring.bonus(rows))
        if len(rows) > _WHOLE_POOL:
            kept = self._shortlist(rows, adjusted) if varied else np.sort(best(adjusted, _WHOLE_POOL))
            rows, adjusted = rows[kept], adjusted[kept]

        interests, space = self._interests, self._interests.space
        fits = interests.fit(space.vectors(rows))
        owners, fit = interests.owners(fits), fits.max(axis=1, initial=0) * space.prior[rows]
        factors = np.append(interests.factors, 1)[owners]
        adjusted[factors < 1] += _TURNED_DOWN * deviation
        adjusted += SUCCESS_WEIGHT * deviation * interests.success(owners)
        wanted = (factors > 0) | (tier == Tier.ALWAYS)
        self._left[rows[~wanted]] = False
        columns = rows, adjusted, self._sites[rows], owners, self._today.adjusted(rows, fit, deviation), wanted
        order = np.argsort(-adjusted, kind="stable")
        return _Pool(peers, int(tier), *(column[order] for column in columns))

    def _shortlist(self, rows: np.ndarray, adjusted: np.ndarray) -> np.ndarray:
        """Places among too many rows: the best, the best of less common sites and of each interest, and a few more."""
        found = [best(adjusted, _BEST_OF_ALL)]
        sites, others = self._sites[rows], adjusted
        for _ in range(4):
            [(site, count)] = Counter(sites[found[-1]].tolist()).most_common(1)
            if count < len(found[-1]) / 4:
                break
            others = np.where(sites == site, -np.inf, others)
            found.append(best(others, _BEST_OF_ALL // 2))
        if len(self._interests) > 1:
            owners, rough = self._interests.by_keywords(rows)
            owned = (np.flatnonzero(owners == interest) for interest in range(len(self._interests)))
            found += [places[best(rough[places], _BEST_OF_SOME)] for places in owned]
        if self._explorer:
            found.append(self._explorer.sample(rows))
        return np.unique(np.concatenate(found))


class _Block:
    """Twenty places, and what has filled them so far."""

    def __init__(self, shares: np.ndarray) -> None:
        self.pools: list[_Pool] = []
        self.filled = 0
        self._shares = shares
        self._given = np.zeros(len(shares), int)
        self._sites: Counter[int] = Counter()

    def count(self, site: int, interest: int) -> None:
        self.filled += 1
        self._sites[site] += 1
        if interest != NO_INTEREST:
            self._given[interest] += 1

    def choose(self, pool: _Pool, deviation: float) -> int:
        """The best of the pool, or the best for an interest that has fallen behind its share."""
        decay = np.ones(len(pool.rows), np.float32)
        for site, count in self._sites.items():
            if SITE_DECAY[count] < 1:
                decay[pool.sites == site] = SITE_DECAY[count]

        adjusted = np.where(pool.open, scaled(pool.adjusted, decay), -np.inf)
        least = adjusted.max() - NEARLY_AS_GOOD * deviation if self.filled < BLOCK / 2 else -np.inf
        eligible = adjusted > least
        for interest in self._behind():
            if (among := eligible & (pool.owners == interest)).any():
                return int(np.where(among, scaled(pool.fit, decay) + _OVERALL * adjusted, -np.inf).argmax())
        return int(adjusted.argmax())

    def _behind(self) -> list[int]:
        """The interests that are owed a place, the furthest behind first."""
        owed = self._shares * (self.filled + 1) - self._given
        without = (self._given == 0) & (self._shares > 0.5 / BLOCK)
        if without.sum() >= BLOCK - self.filled - 3:  # Their last chance.
            owed += BLOCK * without
        return [interest for interest in np.argsort(-owed, kind="stable").tolist() if owed[interest] >= 0.5]
