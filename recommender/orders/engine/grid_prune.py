"""Drops rows that cannot matter to the first k.

A row that k others dominate (none of their keys is lower, and one is higher) comes after all k, and beats nothing
that they do not beat. So it is neither an answer nor needed as a dominator, even where the relation cycles.

Dominators are counted on a grid whose lines are quantiles of each key. A row is rounded down to a corner when it
counts as a dominator and up when it is judged, so no count is too high.
"""

import math

import numpy as np

from ..tables.columns import Array, Mask, RowIndices
from .best_rows import sample
from .budget import Budget

_ENOUGH = 256
_MAX_CELLS = 1 << 18
_QUANTILE_SAMPLE = 1024
_DOMINATORS = 1 << 15
_CHUNK = 1 << 14
_STEPS_PER_VALUE = 40


def contenders(keys: list[Array], k: int, budget: Budget) -> RowIndices:
    """In row order, every row that fewer than k rows dominate, and some others."""
    rows = None
    while (size := len(keys[0])) > max(k, _ENOUGH):
        budget.spend((size + _CHUNK) * len(keys) * _STEPS_PER_VALUE)
        kept = np.flatnonzero(_may_matter(keys, k))
        rows = kept if rows is None else rows[kept]
        if len(kept) > 0.7 * size:
            break
        keys = [key[kept] for key in keys]  # The next grid is finer where the survivors are.
    return np.arange(len(keys[0])) if rows is None else rows


def _may_matter(keys: list[Array], k: int) -> Mask:
    size = len(keys[0])
    axes = _axes(keys)
    shape = [len(lines) for _, lines in axes]
    if not axes or math.prod(shape) > _MAX_CELLS:
        return np.ones(size, bool)
    some = sample(size, max(_DOMINATORS, 32 * k))
    counts = np.bincount(_cells([(key[some], lines) for key, lines in axes], up=False), minlength=math.prod(shape))
    at_least = counts[::-1].reshape(shape).astype(np.int32)
    for axis in range(len(shape)):
        np.cumsum(at_least, axis=axis, out=at_least)
    dominator_counts = at_least.ravel()[::-1] - counts  # Rows in a corner's own cell may only equal it.
    return (dominator_counts < k).take(_cells(axes, up=True))


def _axes(keys: list[Array]) -> list[tuple[Array, Array]]:
    """Each key that varies, with its grid lines. Keys with few values take what they need, and the rest share."""
    size = len(keys[0])
    some = sample(size, _QUANTILE_SAMPLE)
    sampled = [np.sort(np.append(key[some], [key.min(), key.max()])) for key in keys]
    varied = [(key, values, np.unique(values)) for key, values in zip(keys, sampled, strict=True)]
    varied = sorted((item for item in varied if len(item[2]) > 1), key=lambda item: len(item[2]))
    cells, most = min(max(8 * size, 4096), _MAX_CELLS // 2), 24 if size > 200_000 else 64
    axes = []
    for position, (key, values, lines) in enumerate(varied):
        count = max(min(int(cells ** (1 / (len(varied) - position))), most), 2)
        if len(lines) > count:
            inner = values[(values > lines[0]) & (values < lines[-1])]
            lines = np.unique(np.append(inner[np.arange(1, count - 1) * len(inner) // (count - 1)], lines[[0, -1]]))
        axes.append((key, lines))
        cells /= len(lines)
    return axes


def _cells(axes: list[tuple[Array, Array]], up: bool) -> Array:
    """Each row's corner. For so few lines, comparing with them all is faster than a binary search."""
    cells = np.zeros(len(axes[0][0]), np.int32)
    for start in range(0, len(cells), _CHUNK):
        chunk = cells[start : start + _CHUNK]
        for key, lines in axes:
            values = key[start : start + _CHUNK]
            passed = lines[:-1, None] < values if up else lines[1:, None] <= values
            chunk *= len(lines)
            chunk += np.add.reduce(passed.view(np.uint8), axis=0, dtype=np.uint8)
    return cells
