"""Choosing a page's keywords and terms from its stems."""

import math
import struct
from collections import Counter
from itertools import pairwise
from operator import itemgetter

from ...common.features import COLUMNS, KEYWORDS, PAIR, TERMS
from .lexicon import Stem

_MOST_COUNTED = 255
_CANDIDATES = 2 * TERMS
_DAMPED = [0.0] + [1 + math.log(count) for count in range(1, _MOST_COUNTED + 1)]
_ODD = 0x9E3779B1


def keywords(counts: Counter[Stem]) -> tuple[dict[str, int], list[str]]:
    """The commonest stems with their counts, ties going to the alphabetically first, and a word for each."""
    least = sorted(counts.values())[-KEYWORDS] if len(counts) > KEYWORDS else 0
    ranked = sorted([(-count, str(stem), stem.word) for stem, count in counts.items() if count >= least])[:KEYWORDS]
    return {stem: -count for count, stem, _ in ranked}, [word for _, _, word in ranked]


def count_pairs(stems: list[Stem]) -> Counter[tuple[Stem, Stem]]:
    """How often each stem directly follows another."""
    return Counter(filter(all, pairwise(stems)))


def terms(stems: Counter[Stem], pairs: Counter[tuple[Stem, Stem]]) -> tuple[bytes, bytes, list[str]]:
    """The hashes, counts and words of the terms that say most: those that are both frequent and specific."""
    candidates = sorted([*stems.items(), *pairs.items()], key=itemgetter(1), reverse=True)[:_CANDIDATES]
    scored = []
    for term, count in candidates:
        if count > _MOST_COUNTED:
            count = _MOST_COUNTED
        if isinstance(term, Stem):
            scored.append((_DAMPED[count] * (term.specificity or term.weigh()), term.code % PAIR, count, term.word))
        elif term[0] != term[1]:
            first, second = term
            code = (first.code * _ODD + second.code) % PAIR + PAIR
            specificity = min(first.specificity or first.weigh(), second.specificity or second.weigh())
            scored.append((_DAMPED[count] * specificity, code, count, f"{first.word} {second.word}"))
    if not scored:
        return b"", b"", []
    scored.sort(key=itemgetter(0), reverse=True)
    by_column = {
        entry[1] % COLUMNS: entry for entry in reversed(scored[:TERMS])
    }  # Of two that clash, the better stays.
    _, codes, counts, words = zip(*reversed(by_column.values()), strict=True)
    return struct.pack(f"<{len(codes)}I", *codes), bytes(counts), list(words)
