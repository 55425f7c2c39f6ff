"""Non-dominated sorting by counting each row's dominators. It suits any relation, at a cost known beforehand."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..tables.columns import Array, RowIndices
from .budget import Budget
from .maxima import maxima_among, narrowed
from .relations import Inclusion, Key, Relation

MATRIX_ROWS = 1 << 14  # Up to here, every comparison is kept, at one bit each.
_BLOCK = 1024
_PART = 2000  # Rows set against a block at once, so that the bits stay in the processor's cache.
_LAYER = 30_000  # What the bookkeeping of one layer costs, in steps.


class _PackedKey(Key):
    """A block of ranks that is compared with a row by looking up bits, 64 comparisons at a time."""

    def __init__(self, values: Array, ranks: int) -> None:
        super().__init__(values)
        order = np.argsort(values, kind="stable")
        lowest = np.zeros((len(order) + 1, _BLOCK // 8), np.uint8)
        lowest[np.arange(1, len(order) + 1), order // 8] = 128 >> order % 8
        self.lowest = np.bitwise_or.accumulate(lowest.view(np.uint64))  # Entry n has the bits of the n lowest.
        self.others = self.lowest[-1] ^ self.lowest
        counts = np.bincount(values, minlength=ranks)
        self.at_most = counts.cumsum()
        self.below = self.at_most - counts

    def compare(self, others: Key) -> tuple[Array, Array]:
        lower = self.lowest.take(self.below.take(others.values), axis=0)
        return lower, self.others.take(self.at_most.take(others.values), axis=0)


class _PackedInclusion(Inclusion):
    def compare(self, others: Inclusion) -> tuple[Array, Array]:
        bits = np.zeros((2, len(others), _BLOCK), bool)
        bits[0, :, : len(self)], bits[1, :, : len(self)] = (matrix.T for matrix in super().compare(others))
        lower, higher = np.packbits(bits, axis=2).view(np.uint64)
        return lower, higher


def _packed(leaf: Key | Inclusion, rows: RowIndices) -> Relation:
    """Some rows, whose `compare` gives for each other row the bits of those that are lower, and higher, than it."""
    if isinstance(leaf, Key):
        return _PackedKey(leaf.values[rows], int(leaf.values.max()) + 1)
    return _PackedInclusion(leaf.codes[rows], leaf.sizes[rows], leaf.grows[rows], leaf.shrinks[rows], leaf.inverted)


class _DominationCounts:
    """For each remaining row, how many remaining rows are above it."""

    def __init__(self, relation: Relation, budget: Budget) -> None:
        self.relation, self.size, self.budget = relation, len(relation), budget
        budget.spend(_steps_to_count(relation))
        small = self.size <= MATRIX_ROWS
        self.counts = np.zeros(self.size, np.uint16 if small else np.int32)
        self.beats = np.empty((self.size, -(-self.size // _BLOCK), _BLOCK // 8), np.uint8) if small else None
        for block, part, above, below in self._against(np.arange(self.size)):
            self.counts[part] += above
            if self.beats is not None:
                self.beats[part, block] = below.view(np.uint8)

    def _against(self, rows: RowIndices) -> Iterator[tuple[int, slice, Array, Array]]:
        """For each block of `rows` and each row of a part of all: how many are above it, and which are below it."""
        for block, start in enumerate(range(0, len(rows), _BLOCK)):
            packed = self.relation.map(partial(_packed, rows=rows[start : start + _BLOCK]))
            for offset in range(0, self.size, _PART):
                part = slice(offset, offset + _PART)
                lower, higher = packed.compare(self.relation.take(part))
                yield block, part, np.einsum("ij->i", np.bitwise_count(higher), dtype=np.uint16), lower

    def remove(self, rows: RowIndices) -> None:
        self.budget.spend(_steps_to_remove(self.relation, len(rows)))
        if self.beats is not None:
            for row in rows.tolist():
                self.counts -= np.unpackbits(self.beats[row], count=self.size)
        elif len(rows) > _BLOCK // 16:
            for _, part, above, _ in self._against(rows):
                self.counts[part] -= above
        else:
            for row in rows.tolist():
                self.counts -= self.relation.take(slice(row, row + 1)).compare(self.relation)[1][0]
        self.counts[rows] += self.size  # So that they never count as unbeaten again.

    def maxima(self, rows: RowIndices | None = None) -> RowIndices:
        """Of all the remaining rows or, if the comparisons were kept, of some."""
        if rows is None:
            return (self.counts == 0).nonzero()[0]
        assert self.beats is not None
        self.budget.spend(len(rows) * self.size // 8 + _LAYER)
        return rows[np.unpackbits(np.bitwise_or.reduce(self.beats[rows]))[rows] == 0]


def _steps_to_count(relation: Relation) -> int:
    return len(relation) ** 2 * relation.cost() // (16 if relation.keys() else 1)


def _steps_to_remove(relation: Relation, rows: int) -> int:
    size = len(relation)
    if size <= MATRIX_ROWS:
        return _LAYER + rows * size // 2
    return _LAYER + min(rows, _BLOCK // 16 + rows // 16) * (size + _LAYER) * relation.cost()


def steps_to_sort(relation: Relation, wanted: int) -> int:
    """What `sort_by_counting` costs if every layer is one row."""
    return _steps_to_count(relation) + wanted * _steps_to_remove(relation, 1)


def sort_by_counting(relation: Relation, wanted: int, budget: Budget) -> Array:
    """Each row's layer, or 0 for those after the layer that brings the count to `wanted`. Keys are ranks."""
    layers = np.zeros(len(relation), np.int32)
    counts = {relation: _DominationCounts(relation, budget)}

    def maxima_of(part: Relation, rows: RowIndices) -> RowIndices:
        if isinstance(part, Key) or (len(rows) < left and len(layers) > MATRIX_ROWS):
            return maxima_among(part, rows, budget)
        if part not in counts:
            counts[part] = _DominationCounts(part, budget)
            counts[part].remove(layers.nonzero()[0])
        return counts[part].maxima(None if len(rows) == left else rows)

    number, left = 0, len(layers)
    while left > max(len(layers) - wanted, 0):
        layer = counts[relation].maxima()
        if not len(layer):
            layer = narrowed(relation, (layers == 0).nonzero()[0], maxima_of)
        number, left = number + 1, left - len(layer)
        layers[layer] = number
        for one in counts.values():
            one.remove(layer)
    return layers
