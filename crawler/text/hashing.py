"""Hashes of word sequences, the same on every platform."""

import numpy as np
from numpy.typing import NDArray

_ODD = np.uint64(0x9E3779B97F4A7C15)


def chain(first: NDArray[np.uint64], second: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The hash of each `first` followed by its `second`, given hashes that are already well mixed."""
    return first * _ODD + second
