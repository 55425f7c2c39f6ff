"""Arithmetic that the crawler and the scorers share."""

from collections.abc import Iterator
from itertools import pairwise, starmap

import numpy as np


def spans(numbers: np.ndarray, size: int) -> Iterator[slice]:
    """Among ascending numbers, the stretch that each one below `size` has."""
    return starmap(slice, pairwise(numbers.searchsorted(np.arange(size + 1)).tolist()))


def weighted_sum(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`weights @ rows`, without waking BLAS threads, which would go on spinning on the cores that other work needs."""
    if not len(rows):  # Given nothing to add, einsum multiplies by uninitialised memory, which may be NaN.
        return np.zeros(rows.shape[1], weights.dtype)
    return np.einsum("i,ij->j", weights, rows)
