"""A MinHash sketch of a text, for finding copies of one story."""

from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray

from ...common.features import SKETCH
from .hashing import chain

SHINGLE = 4
"""The number of consecutive words that are compared at a time."""

FEWEST_SHINGLES = 40
"""With fewer shingles than this, a text is as likely to be a site's stock notice as a story."""

_BLOCK = 4096
_MULTIPLIERS = (np.frombuffer(shake_128(b"sketch").digest(4 * SKETCH), "<u4") | 1)[:, None]


def sketch(words: NDArray[np.uint64]) -> bytes:
    """One byte from the least shingle under each of SKETCH orderings, given the hashes of a text's words."""
    shingles = words
    for offset in range(1, SHINGLE):
        shingles = chain(shingles[:-1], words[offset:])
    values = (shingles >> 32).astype(np.uint32) | 1
    if len(values) < FEWEST_SHINGLES:
        return b""
    least = [(_MULTIPLIERS * values[at : at + _BLOCK]).min(axis=1) for at in range(0, len(values), _BLOCK)]
    return (np.min(least, axis=0) >> 1).astype(np.uint8).tobytes()
