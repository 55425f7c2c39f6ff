"""Sorting by keys without sorting everything."""

from functools import cache

import numpy as np

from ..tables.columns import Array, RowIndices

_FEW = 2048


@cache
def _fractions() -> Array:
    return np.random.default_rng(0).random(1 << 17)


def sample(size: int, count: int) -> RowIndices:
    """Up to `count` distinct rows, one from each equal stretch, at uneven steps that no pattern in a file follows."""
    count = min(count, len(_fractions()))
    if size <= count:
        return np.arange(size)
    stride = size // count
    return np.arange(count) * size // count + (_fractions()[:count] * stride).astype(np.intp)


def descending(keys: list[Array]) -> RowIndices:
    """All rows from the highest down, by the first key, then the next. Equal rows keep their order."""
    return np.lexsort([-key if key.dtype.kind == "f" else ~key for key in reversed(keys)])


def cut(keys: list[Array], size: int, k: int) -> tuple[RowIndices, RowIndices]:
    """The rows above the k-th highest, in no order, and the rows level with it, in row order."""
    above: list[RowIndices] = [np.empty(0, np.intp)]
    level = None
    for key in keys:
        values = key if level is None else key[level]
        higher, equal = _around(values, k)
        above.append(higher if level is None else level[higher])
        level = equal if level is None else level[equal]
        k -= len(higher)
    return np.concatenate(above), np.arange(size) if level is None else level


def first(keys: list[Array], size: int, k: int) -> RowIndices:
    """The k highest rows, as `descending` would list them."""
    if not keys:
        return np.arange(min(size, k))
    if size <= k:
        return descending(keys)
    above, level = cut(keys, size, k)
    rows = np.sort(np.concatenate([above, level[: k - len(above)]]))
    return rows[descending([key[rows] for key in keys])]


def stride(size: int, k: int) -> int:
    """The step of a sample that is about as large as what lies above its k-th highest."""
    return max(int((size / k) ** 0.5), 1)


def _around(values: Array, k: int) -> tuple[RowIndices, RowIndices]:
    """A sample gives a floor for the k-th value, so that the full array is only compared, never copied."""
    some = values if len(values) <= _FEW else values[:: stride(len(values), k)]
    floor = np.sort(some)[-k]
    higher = np.flatnonzero(values > floor)
    if len(higher) < k:
        return higher, np.flatnonzero(values == floor)
    values = values[higher]
    kth = np.sort(values)[-k]
    return higher[values > kth], higher[values == kth]


def changes(keys: list[Array], rows: RowIndices) -> Array:
    """For sorted rows, whether each differs from the one before it."""
    differs = np.zeros(len(rows), bool)
    differs[:1] = True
    for key in keys:
        values = key[rows]
        differs[1:] |= values[1:] != values[:-1]
    return differs
