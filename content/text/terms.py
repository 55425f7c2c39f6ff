"""Choosing each page's keywords and terms from their counts."""

from collections.abc import Iterator

import numpy as np

from ...common.arrays import spans
from ...common.features import COLUMNS, KEYWORDS, PAIR, TERMS
from .lexicon import Vocabulary
from .term_counts import TermCounts

_MOST_COUNTED = 255
_CANDIDATES = 2 * TERMS
_DAMPED = 1 + np.log(np.arange(_MOST_COUNTED + 1).clip(min=1))


def keywords(vocabulary: Vocabulary, counted: TermCounts, size: int) -> Iterator[tuple[dict[str, int], list[str]]]:
    """For each of `size` pages, the commonest stems with their counts, ties going alphabetically, and their words."""
    found = np.flatnonzero(counted.codes < PAIR)
    found = found[((counted.pages[found] << 32) - counted.counts[found]).argsort()]
    last_in = found[_ranks(counted.pages[found]) == KEYWORDS - 1]
    least = np.zeros(size, np.int64)
    least[counted.pages[last_in]] = counted.counts[last_in]
    found = found[counted.counts[found] >= least[counted.pages[found]]]

    words = counted.firsts[found]
    stems = map(vocabulary.stems.__getitem__, words.tolist())
    rows = list(zip((-counted.counts[found]).tolist(), stems, words.tolist(), strict=True))
    for span in spans(counted.pages[found], size):
        best = sorted(rows[span])[:KEYWORDS]
        yield {stem: -count for count, stem, _ in best}, [vocabulary.shown[word] for _, _, word in best]


def terms(vocabulary: Vocabulary, counted: TermCounts, english: list[bool]) -> Iterator[tuple[bytes, bytes, list[str]]]:
    """For each page, the hashes, counts and words of its frequent terms. Specific English ones count more."""
    size = len(english)
    counts = counted.counts + counted.in_title  # Everywhere but in the keywords, the title counts twice.
    found = ((counted.pages << 47) - (counts.clip(max=2**16 - 1) << 31) + counted.places).argsort()
    found = found[_ranks(counted.pages[found]) < _CANDIDATES]

    counts = counts.clip(max=_MOST_COUNTED)
    specificity, is_english = np.ones(len(found), np.float32), np.array(english)[counted.pages[found]]
    ends = (counted.firsts[found[is_english]], counted.lasts[found[is_english]])
    specificity[is_english] = np.minimum(*map(vocabulary.specificities_of, ends))
    found = found[np.lexsort([-_DAMPED[counts[found]] * specificity, counted.pages[found]])]
    found = found[_ranks(counted.pages[found]) < TERMS]

    columns = counted.pages[found] * COLUMNS + counted.codes[found] % COLUMNS
    found = found[np.sort(np.unique(columns, return_index=True)[1])]  # Of two that share a column, the better stays.

    shown = vocabulary.shown
    words = [
        shown[first] if first == last else f"{shown[first]} {shown[last]}"
        for first, last in zip(counted.firsts[found].tolist(), counted.lasts[found].tolist(), strict=True)
    ]
    codes, counts = counted.codes[found].astype("<u4"), counts[found].astype(np.uint8)
    return ((codes[span].tobytes(), counts[span].tobytes(), words[span]) for span in spans(counted.pages[found], size))


def _ranks(pages: np.ndarray) -> np.ndarray:
    """For ascending page numbers, how many earlier ones are equal to each."""
    sizes = np.bincount(pages)
    return np.arange(len(pages)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
