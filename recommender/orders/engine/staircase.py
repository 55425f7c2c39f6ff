"""Drops most rows that any one other row dominates, in a single pass.

All keys but one are cut into buckets. Each cell of that grid notes the highest last key among the rows that are surely
no lower on the others. One number a cell allows a much finer grid than counting does, which matters where the keys
pull against each other and the front is long.
"""

import math

import numpy as np

from ..tables.columns import Array, Mask
from .best_rows import sample

_MAX_CELLS = 1 << 17
_BITS = 19
_QUANTILE_SAMPLE = 1 << 13
_CHUNK = 1 << 14


class _Axis:
    """Buckets of about equal counts, of which the highest value has the last to itself.

    A bucket is looked up by the leading bits of the value as a float32, which are as fine for skewed values as for
    even ones. Values far from zero, such as dates, are first moved next to it.
    """

    def __init__(self, key: Array, most: int) -> None:
        self.key, self.highest = key, key.max()
        some = np.sort(key[sample(len(key), _QUANTILE_SAMPLE)])
        some = some[some < self.highest]
        finite = some[np.isfinite(some)]
        self.origin = float(np.clip(0.0, finite[0], finite[-1])) if len(finite) else 0.0
        half = 1 << (_BITS - 1)
        codes = self._codes(some[:: -(-len(some) // (most - 1)) or 1])
        starts = np.unique(np.where(codes < half, codes + half, 2 * half - 1 - codes))[1:]  # Negative floats descend.
        ascending = np.repeat(np.arange(len(starts) + 1, dtype=np.int16), np.diff(starts, prepend=0, append=2 * half))
        self.table = np.concatenate([ascending[half:], ascending[half - 1 :: -1]])
        self.count = len(starts) + 2

    def _codes(self, values: Array) -> Array:
        with np.errstate(over="ignore"):
            return ((values - self.origin).astype(np.float32).view(np.uint32) >> (32 - _BITS)).astype(np.intp)

    def buckets(self, rows: slice) -> Array:
        found = self.table.take(self._codes(self.key[rows]))
        np.putmask(found, self.key[rows] == self.highest, self.count - 1)
        return found


def undominated(keys: list[Array]) -> Mask:
    """True for every row that no row dominates, and for some others."""
    size = len(keys[0])
    some = sample(size, 256)
    *others, last = sorted(keys, key=lambda key: len(np.unique(key[some])))
    axes, room = [], min(size, _MAX_CELLS)
    for position, key in enumerate(others):
        axes.append(_Axis(key, max(min(int(room ** (1 / (len(others) - position))), _QUANTILE_SAMPLE), 2)))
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
