"""Counting the stems, and the adjacent pairs of stems, of many pages at once.

Here and in `terms`, several numbers are packed into one, which sorts far quicker. That leaves room for 2**16 pages and
2**30 words.
"""

from typing import NamedTuple

import numpy as np

from ...common.features import PAIR
from .lexicon import MARK, Vocabulary

_ODD = np.uint32(0x9E3779B1)


class TermCounts(NamedTuple):
    """Parallel arrays, with an entry for each distinct term of each page."""

    pages: np.ndarray
    counts: np.ndarray
    in_title: np.ndarray
    """How many of `counts` are in the title."""
    places: np.ndarray
    """Rises with where the term first occurs, and is higher for any pair than for a stem."""
    codes: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    """The first and the last word of that occurrence, which for a stem are the same."""


def count_terms(vocabulary: Vocabulary, pages: list[tuple[bytes, bytes]]) -> TermCounts:
    """`pages` are what a lexicon read in each title and text."""
    parts = [part for page in pages for part in page]
    words = np.frombuffer(MARK.join([*parts, b""]), "<i4")
    part_of_word = np.repeat(np.arange(len(parts)), [len(part) // 4 + 1 for part in parts])
    stems, hashes = vocabulary.stems_of(words), vocabulary.codes_of(words)

    # A stem's place is that of its word. A pair's is that of its first word, plus the number of words.
    codes = np.concatenate([hashes % PAIR, (hashes * _ODD + np.roll(hashes, -1)) | PAIR])
    singles = np.flatnonzero(stems)
    following = stems[singles + 1]
    pairs = singles[(following != 0) & (following != stems[singles])] + len(words)

    # A stem goes by its number, so that keywords are exact even where two hashes are equal.
    names = np.concatenate([stems[singles], codes[pairs]], dtype=np.int64)
    occurrences = np.sort(names << 31 | np.concatenate([singles, pairs]))
    names, places = occurrences >> 31, occurrences & (2**31 - 1)
    part = part_of_word.take(places, mode="wrap")
    page, is_title = part >> 1, ~part & 1
    starts = np.flatnonzero(np.diff(names << 16 | page, prepend=-1))

    counts, in_title = np.diff(starts, append=len(places)), np.add.reduceat(is_title, starts)
    places = places[starts]
    ends = words.take(places, mode="wrap"), words.take(places + (places >= len(words)), mode="wrap")
    return TermCounts(page[starts], counts, in_title, places, codes[places], *ends)
