"""Choosing each page's keywords and terms from a tally."""

from collections.abc import Iterator

import numpy as np

from ...common.arrays import spans
from ...common.features import COLUMNS, KEYWORDS, PAIR, TERMS
from .lexicon import Vocabulary
from .tally import Tally

_MOST_COUNTED = 255
_CANDIDATES = 2 * TERMS
_DAMPED = 1 + np.log(np.arange(_MOST_COUNTED + 1).clip(min=1))


def keywords(vocabulary: Vocabulary, tally: Tally, size: int) -> Iterator[tuple[dict[str, int], list[str]]]:
    """For each of `size` pages, the commonest stems with their counts, ties going alphabetically, and their words."""
    found = np.flatnonzero(tally.codes < PAIR)
    found = found[((tally.pages[found] << 32) - tally.counts[found]).argsort()]
    last_in = found[_ranks(tally.pages[found]) == KEYWORDS - 1]
    least = np.zeros(size, np.int64)
    least[tally.pages[last_in]] = tally.counts[last_in]
    found = found[tally.counts[found] >= least[tally.pages[found]]]

    words = tally.firsts[found]
    stems = map(vocabulary.stems.__getitem__, vocabulary.stems_of(words).tolist())
    rows = list(zip((-tally.counts[found]).tolist(), stems, words.tolist(), strict=True))
    for span in spans(tally.pages[found], size):
        best = sorted(rows[span])[:KEYWORDS]
        yield {stem: -count for count, stem, _ in best}, [vocabulary.shown[word] for _, _, word in best]


def terms(vocabulary: Vocabulary, tally: Tally, size: int) -> Iterator[tuple[bytes, bytes, list[str]]]:
    """For each of `size` pages, the hashes, counts and words of the terms that are both frequent and specific."""
    counts = tally.counts + tally.in_title  # Everywhere but in the keywords, the title counts twice.
    found = ((tally.pages << 47) - (counts.clip(max=2**16 - 1) << 31) + tally.places).argsort()
    found = found[_ranks(tally.pages[found]) < _CANDIDATES]

    counts = counts.clip(max=_MOST_COUNTED)
    specificity = np.minimum(*(vocabulary.specificities_of(end[found]) for end in (tally.firsts, tally.lasts)))
    found = found[np.lexsort([-_DAMPED[counts[found]] * specificity, tally.pages[found]])]
    found = found[_ranks(tally.pages[found]) < TERMS]

    columns = tally.pages[found] * COLUMNS + tally.codes[found] % COLUMNS
    found = found[np.sort(np.unique(columns, return_index=True)[1])]  # Of two that share a column, the better stays.

    shown = vocabulary.shown
    words = [
        shown[first] if first == last else f"{shown[first]} {shown[last]}"
        for first, last in zip(tally.firsts[found].tolist(), tally.lasts[found].tolist(), strict=True)
    ]
    codes, counts = tally.codes[found].astype("<u4"), counts[found].astype(np.uint8)
    return ((codes[span].tobytes(), counts[span].tobytes(), words[span]) for span in spans(tally.pages[found], size))


def _ranks(pages: np.ndarray) -> np.ndarray:
    """For ascending page numbers, how many earlier ones are equal to each."""
    sizes = np.bincount(pages)
    return np.arange(len(pages)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
