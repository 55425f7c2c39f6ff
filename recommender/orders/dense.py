"""Peels a few thousand rows by comparing every pair once."""

import numpy as np

from .columns import Array, Rows
from .witnesses import TILE, maxima_among, narrowed
from .relations import Key, Relation
from .work import Work

_LAYER = 20_000  # What the bookkeeping of one layer costs, in steps.
_GONE = 1 << 14  # Added to the count of a row that has left. Callers bring no more rows than this.
MAX_ROWS = _GONE


class _Tally:
    """For each remaining row, how many remaining rows are above it."""

    def __init__(self, relation: Relation, work: Work) -> None:
        self.size = size = len(relation)
        work.spend(size * size * relation.cost() // 2)
        step = max(TILE // size, 1)
        self.beats = np.empty((size, (size + 7) // 8), np.uint8)
        self.counts = np.zeros(size, np.uint16)
        for start in range(0, size, step):
            higher = relation.take(slice(start, start + step)).compare(relation)[1]
            self.counts += np.add.reduce(higher.view(np.uint8), axis=0, dtype=np.uint16)
            self.beats[start : start + step] = np.packbits(higher, axis=1)

    def remove(self, rows: Rows) -> None:
        for row in rows.tolist():
            self.counts -= np.unpackbits(self.beats[row], count=self.size)
            self.counts[row] += _GONE

    def maxima(self) -> Rows:
        return (self.counts == 0).nonzero()[0]


def peel_densely(relation: Relation, wanted: int, work: Work) -> Array:
    """Each row's layer, or 0 for those after the layer that brings the count to `wanted`."""
    layers = np.zeros(len(relation), np.int32)
    whole = _Tally(relation, work)
    tallies = {relation: whole}

    def maxima_of(part: Relation, rows: Rows) -> Rows:
        if isinstance(part, Key):
            return maxima_among(part, rows, work)
        if part not in tallies:
            tallies[part] = _Tally(part, work)
            tallies[part].remove(layers.nonzero()[0])
        if len(rows) == left:
            return tallies[part].maxima()
        work.spend(len(rows) * len(layers) // 8 + _LAYER)
        beaten = np.unpackbits(np.bitwise_or.reduce(tallies[part].beats[rows]))
        return rows[beaten[rows] == 0]

    number, left = 0, len(layers)
    while left > max(len(layers) - wanted, 0):
        work.spend(_LAYER * len(tallies))
        layer = whole.maxima()
        if not len(layer):
            layer = narrowed(relation, (layers == 0).nonzero()[0], maxima_of)
        number, left = number + 1, left - len(layer)
        layers[layer] = number
        for tally in tallies.values():
            tally.remove(layer)
    return layers
