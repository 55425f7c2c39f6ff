"""Applies "prefer this to that" to a finished list.

As the first step of an order, `PREFER(a, b)` makes a cycle with the steps after it, and a list's variety reacts to any
change in its input. Either can lower `a`. So a list is made without its `PREFER` steps, and then `b` is moved.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ..orders import CLOSER, FO, LIKE, LSPO, PREFER, Order, Table, maxima
from ..rerank.diversity import RankedRow
from .tweaks import joined, parts_of

Ranker = Callable[[Order | None], Iterator[RankedRow]]


def with_comparisons(order: Order | None, table: Table, candidates: np.ndarray, ranker: Ranker) -> Iterator[RankedRow]:
    """The list for an order. A comparison at its head never lowers the page that it prefers.

    `ranker` makes a fresh list of the candidates for any order. The layers given back only tell neighbours
    apart, and must be renumbered.
    """
    return _Comparisons(table, candidates, ranker).ranked(parts_of(order))


@dataclass(frozen=True)
class _Comparisons:
    table: Table
    candidates: np.ndarray
    ranker: Ranker

    def ranked(self, steps: list[Order]) -> Iterator[RankedRow]:
        pairs = self._pairs(steps)
        if steps and isinstance(steps[0], PREFER):
            earlier = self.ranked(steps[1:])
            return _moved_below(earlier, list(pairs.values())) if 0 in pairs else earlier
        ranked = self.ranker(joined([step for step in steps if not isinstance(step, PREFER)]))
        for count in range(1, len(pairs) + 1):
            ranked = _moved_below(ranked, list(pairs.values())[-count:])
        match steps:
            case [FO(CLOSER(LIKE(better), LIKE())), *rest] if (row := self._row(better)) is not None:
                return _no_lower(row, ranked, self.ranked(rest))
            case _:
                return ranked

    def _row(self, url: object) -> int | None:
        row = self.table.find(str(url))
        return row if row is not None and self.candidates[row] else None

    def _pairs(self, steps: list[Order]) -> dict[int, tuple[int, int]]:
        """By position, each PREFER's better and worse row, unless one is not listed or a wish ahead disagrees."""
        pairs, ahead = {}, []
        for position, step in enumerate(steps):
            if not isinstance(step, PREFER):
                ahead.append(step)
                continue
            better, worse = self._row(step.better), self._row(step.worse)
            if better is not None and worse is not None and not self._overruled(ahead, better, worse):
                pairs[position] = better, worse
        return pairs

    def _overruled(self, ahead: list[Order], better: int, worse: int) -> bool:
        if not ahead:
            return False
        both = np.zeros(self.table.size, bool)
        both[[better, worse]] = True
        return better not in maxima(LSPO(*ahead), self.table, both)


def _moved_below(ranked: Iterator[RankedRow], pairs: list[tuple[int, int]]) -> Iterator[RankedRow]:
    """Holds back the first pair's worse row until its better one has come, with any that other pairs put below it."""
    better, worse = pairs[0]
    below = {worse}
    for _ in pairs:
        below |= {low for high, low in pairs if high in below}
    held: list[int] = []
    for row, layer in ranked:
        if row in below and row != better:
            held.append(row)
            continue
        yield row, layer
        if row == better:
            break
    yield from ((row, -1 - row) for row in held)
    yield from ranked


def _no_lower(kept: int, ranked: Iterator[RankedRow], before: Iterator[RankedRow]) -> Iterator[RankedRow]:
    """`ranked`, with one row brought up to its position in `before` if it would come later."""
    for row, layer in ranked:
        if row == kept or next(before, (None, 0))[0] == kept:
            yield kept, layer
            yield from (place for place in chain([(row, layer)], ranked) if place[0] != kept)
            return
        yield row, layer
