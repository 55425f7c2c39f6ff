"""Drops most rows that any one other row dominates, in a single pass.

All keys but one are cut into buckets. Each cell of that grid notes the highest last key among the rows that are surely
no lower on the others. One number a cell allows a much finer grid than counting does, which matters where the keys
pull against each other and the front is long.
"""

import math

import numpy as np

from .columns import Array, Mask
from .selection import sample

_MAX_CELLS = 1 << 17
_FINE = 1 << 14
_QUANTILE_SAMPLE = 1 << 13
_CHUNK = 1 << 14


class _Axis:
    """Buckets of about equal counts, found by scaling and a table. The highest value has the last one to itself."""

    def __init__(self, key: Array, most: int) -> None:
        self.key, self.highest = key, key.max()
        some = key[sample(len(key), _QUANTILE_SAMPLE)].astype(float)
        some = some[np.abs(some) < 1e30]
        self.low, self.high = (some.min(), some.max()) if len(some) else (0.0, 0.0)
        self.scale = (_FINE - 1) / max(self.high - self.low, 1e-30)
        below = np.cumsum(np.bincount(self._fine(some), minlength=_FINE))
        table = np.append(0, below[:-1]) * (most - 1) // (len(some) + 1)
        self.table = np.cumsum(np.diff(table, prepend=0) > 0, dtype=np.int32)
        self.count = int(self.table[-1]) + 2

    def _fine(self, values: Array) -> Array:
        scaled = np.clip(values, self.low, self.high, dtype=float)
        scaled -= self.low
        scaled *= self.scale
        return scaled.astype(np.intp)

    def buckets(self, rows: slice) -> Array:
        found = self.table.take(self._fine(self.key[rows]))
        np.putmask(found, self.key[rows] == self.highest, self.count - 1)
        return found


def undominated(keys: list[Array]) -> Mask:
    """True for every row that no row dominates, and for some others."""
    size = len(keys[0])
    some = sample(size, 256)
    *others, last = sorted(keys, key=lambda key: len(np.unique(key[some])))
    axes, room = [], min(size, _MAX_CELLS)
    for position, key in enumerate(others):
        axes.append(_Axis(key, max(min(int(room ** (1 / (len(others) - position))), _FINE), 2)))
        room /= axes[-1].count
    shape = [axis.count for axis in axes]
    if math.prod(shape) > 2 * _MAX_CELLS:
        return np.ones(size, bool)
    cells = np.zeros(size, np.int32)
    for start in range(0, size, _CHUNK):
        rows = slice(start, start + _CHUNK)
        for axis in axes:
            cells[rows] *= axis.count
            cells[rows] += axis.buckets(rows)
    peaks = np.full(math.prod(shape), last.min())
    np.maximum.at(peaks, cells, last)
    peaks = peaks.reshape(shape)
    for position, count in enumerate(shape):
        from_the_top = np.maximum.accumulate(np.flip(peaks, position), axis=position)
        peaks = from_the_top.take(np.maximum(np.arange(count - 2, -2, -1), 0), axis=position)
    return last >= peaks.ravel().take(cells)
