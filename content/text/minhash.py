"""A MinHash sketch of a text, for finding copies of one story."""

from hashlib import shake_128

import numpy as np

from ...common.features import SKETCH

SHINGLE = 4
"""The number of consecutive words that are compared at a time."""

FEWEST_WORDS = 32
"""A shorter text is as likely to be a site's stock notice as a story, and gets no sketch."""

_BLOCK = 4096
_ODD = np.uint32(0x9E3779B1)
_ORDERINGS = (np.frombuffer(shake_128(b"sketch").digest(4 * SKETCH), "<u4") | 1)[:, None]


def minhash(words: np.ndarray) -> bytes:
    """One byte from the least shingle under each of SKETCH orderings, given a uint32 hash for each word."""
    if len(words) < FEWEST_WORDS:
        return b""
    shingles = words
    for offset in range(1, SHINGLE):
        shingles = shingles[:-1] * _ODD + words[offset:]
    least = [(_ORDERINGS * shingles[at : at + _BLOCK]).min(axis=1) for at in range(0, len(shingles), _BLOCK)]
    return np.min(least, axis=0).astype(np.uint8).tobytes()
