"""Choosing the keywords and terms of many pages at once, from the numbers of their words."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...common.features import COLUMNS, KEYWORDS, PAIR, TERMS
from .lexicon import MARK, Vocabulary

_MOST_COUNTED = 255
_CANDIDATES = 2 * TERMS
_DAMPED = 1 + np.log(np.arange(_MOST_COUNTED + 1).clip(min=1))
_ODD = np.uint32(0x9E3779B1)


class Tally:
    """Each page's distinct stems and adjacent pairs of stems, with how often and where each first occurs.

    Several numbers are packed into one, which sorts far quicker. That leaves room for 2**16 pages and 2**30 words.
    """

    def __init__(self, vocabulary: Vocabulary, pages: list[tuple[bytes, bytes]]) -> None:
        """`pages` are what a lexicon read in each title and text."""
        self._vocabulary, self._size = vocabulary, len(pages)
        parts = [part for page in pages for part in page]
        self._words = np.frombuffer(MARK.join([*parts, b""]), "<i4")
        part_at = np.repeat(np.arange(len(parts), dtype=np.int32), [len(part) // 4 + 1 for part in parts])
        stems, codes = vocabulary.stems_of(self._words), vocabulary.codes_of(self._words)
        self._codes = np.concatenate([codes % PAIR, (codes * _ODD + np.roll(codes, -1)) | PAIR])
        """Of the stem at each place, and then of the pair that starts at each place."""

        singles = np.flatnonzero(stems)
        following = stems[singles + 1]
        pairs = singles[(following != 0) & (following != stems[singles])] + len(stems)
        # A stem goes by its number, so that keywords are exact even where two hashes are equal.
        names = np.concatenate([stems[singles], self._codes[pairs]], dtype=np.int64)
        entries = np.sort(names << 31 | np.concatenate([singles, pairs]))
        names, places = entries >> 31, entries & (2**31 - 1)
        parts_at = part_at.take(places, mode="wrap")
        starts = np.flatnonzero(np.diff(names << 16 | parts_at >> 1, prepend=-1))
        self._places, self._pages = places[starts], (parts_at[starts] >> 1).astype(np.int64)
        self._counts = np.diff(starts, append=len(entries))
        self._in_title = np.diff(np.append(0, np.cumsum(~parts_at & 1))[np.append(starts, len(entries))])

    def keywords(self) -> Iterator[tuple[dict[str, int], list[str]]]:
        """Each page's commonest stems with their counts, ties going to the alphabetically first, and their words."""
        found = np.flatnonzero(self._places < len(self._words))
        pages, counts = self._pages[found], self._counts[found]
        ranked = np.sort(pages << 32 | (2**32 - 1 - counts))
        last = ranked[_ranks(ranked >> 32) == KEYWORDS - 1]
        least = np.zeros(self._size, np.int64)
        least[last >> 32] = ~last & (2**32 - 1)
        found = found[counts >= least[pages]]
        found = found[self._pages[found].argsort()]
        words = self._words[self._places[found]]
        stems = map(self._vocabulary.stems.__getitem__, self._vocabulary.stems_of(words).tolist())
        rows = list(zip((-self._counts[found]).tolist(), stems, words.tolist(), strict=True))
        for span in self._spans(found):
            best = sorted(rows[span])[:KEYWORDS]
            yield {stem: -count for count, stem, _ in best}, [self._vocabulary.shown[word] for _, _, word in best]

    def terms(self) -> Iterator[tuple[bytes, bytes, list[str]]]:
        """Each page's hashes, counts and words of the terms that say most: those both frequent and specific."""
        counts = self._counts + self._in_title  # Everywhere but in the keywords, the title counts twice.
        found = (self._pages << 47 | (2**16 - 1 - counts.clip(max=2**16 - 1)) << 31 | self._places).argsort()
        found = found[_ranks(self._pages[found]) < _CANDIDATES]
        counts = counts.clip(max=_MOST_COUNTED)
        specificity = np.minimum(*map(self._vocabulary.specificities_of, self._ends(found)))
        found = found[np.lexsort([-_DAMPED[counts[found]] * specificity, self._pages[found]])]
        found = found[_ranks(self._pages[found]) < TERMS]
        # Of two terms that share a column, the better stays.
        columns = self._pages[found] * COLUMNS + self._codes[self._places[found]] % COLUMNS
        found = found[np.sort(np.unique(columns, return_index=True)[1])]

        shown, (firsts, lasts) = self._vocabulary.shown, self._ends(found)
        words = [
            shown[first] if first == last else f"{shown[first]} {shown[last]}"
            for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True)
        ]
        codes, counts = self._codes[self._places[found]].astype("<u4"), counts[found].astype(np.uint8)
        return ((codes[span].tobytes(), counts[span].tobytes(), words[span]) for span in self._spans(found))

    def _ends(self, found: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first and the last word of each term."""
        is_pair, places = np.divmod(self._places[found], len(self._words))
        return self._words[places], self._words[places + is_pair]

    def _spans(self, found: np.ndarray) -> Iterator[slice]:
        """Each page's part of some terms that are in the order of their pages."""
        bounds = self._pages[found].searchsorted(np.arange(self._size + 1)).tolist()
        return (slice(start, end) for start, end in pairwise(bounds))


def _ranks(pages: np.ndarray) -> np.ndarray:
    """For ascending page numbers, how many earlier ones are equal to each."""
    sizes = np.bincount(pages)
    return np.arange(len(pages)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
