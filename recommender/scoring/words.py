"""The words behind a score, as people are shown them."""

import re
import struct
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...common.features import COLUMNS, PAIR
from ...store import page_queries, vectors
from ...store.database import Database
from ..topk import best
from .scorers import Scoring
from .spaces import KeywordSpace, Space

_COMMONEST, _FEWEST_PAGES = 0.3, 200
"""In a library of at least that many pages, a term that more than this part of them have is filler."""
_PAGES_READ = 60
_ENDING = re.compile(r"(?:s|es|ed|d|ing|ly)$")


class PageTerms(NamedTuple):
    """For each place of a page's sparse vector: a key that is the same in every page, and the page's own spelling."""

    keys: tuple[int | str, ...]
    words: list[str]


def page_terms(db: Database, space: Space, ids: Iterable[int]) -> dict[int, PageTerms]:
    if isinstance(space, KeywordSpace):
        return {page.id: PageTerms(tuple(page.keywords), page.words) for page in page_queries.by_id(db, ids).values()}
    return {
        page: PageTerms(struct.unpack(f"<{len(terms) // 4}I", terms), lines.split("\n"))
        for page, (terms, lines) in vectors.terms_of(db, ids).items()
    }


def is_filler(space: Space, key: int | str, phrase: str) -> bool:
    """Whether a term says too little about a subject to be shown. It still counts in scores."""
    size = space.snapshot.size
    if size >= _FEWEST_PAGES and _pages_with(space, key) > _COMMONEST * size:
        return True
    return _is_vague(phrase)


def _pages_with(space: Space, key: int | str) -> int:
    """0 where that is not known, as for a keyword."""
    return 0 if isinstance(key, str) else int(space.snapshot.document_frequency[key % COLUMNS])


@lru_cache(maxsize=4096)
def _is_vague(phrase: str) -> bool:
    return all(word.isdigit() or not _vague_words().isdisjoint(_bases(word)) for word in phrase.lower().split())


def _bases(word: str) -> set[str]:
    """Guesses at an English word without its ending. A stemmer would take a second to import."""
    base = _ENDING.sub("", word)
    return {word, word.removesuffix("s"), base, f"{base}e", base[:-1] if base[-1:] == base[-2:-1] else base}


@cache
def _vague_words() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("filler.txt").read_text(encoding="utf-8").split())


def strongest_words(db: Database, scoring: Scoring, sign: int, count: int) -> dict[str, float]:
    """The words that most raise a score (`sign` 1) or lower it (-1), with weights up to 1."""
    weights = sign * scoring.weights
    latest_first = np.flatnonzero(weights > 0)[::-1]
    read = latest_first[best(weights[latest_first], _PAGES_READ)]
    return typical_words(db, scoring.space, scoring.rows[read], weights[read], count, sign * scoring.centroid.terms)


def typical_words(
    db: Database, space: Space, rows: np.ndarray, weights: np.ndarray, count: int, effects: np.ndarray | None = None
) -> dict[str, float]:
    """The words that many of these pages repeat, and that the rest of the library does not, with weights up to 1.

    With `effects`, only the terms whose column has a positive one count.
    """
    pages, ids = space.vectors(rows), space.snapshot.ids[rows].tolist()
    terms = page_terms(db, space, ids)
    # Scores saturate with a word's count, but to a person the words that a page repeats are what it is about.
    stress = (pages.weights / pages.weights.max(axis=1, keepdims=True, initial=1).astype(float)) ** 2 * weights[:, None]
    if effects is not None:
        stress *= effects.take(pages.columns) > 0
    strengths, spellings = Counter[int | str](), defaultdict[int | str, list[str]](list)
    for page, values in zip(ids, stress.tolist(), strict=True):
        for key, word, value in zip(*terms.get(page, ((), [])), values, strict=False):
            if value:
                strengths[key] += value  # pyright: ignore[reportArgumentType]
                spellings[key].append(word)
    found: dict[str, float] = {}
    for key, strength in strengths.most_common(20 * count):
        word = Counter(spellings[key]).most_common(1)[0][0]
        if not is_filler(space, key, word):
            rarity = log((2 * space.snapshot.size + 1) / max(_pages_with(space, key), 0.02 * space.snapshot.size, 1))
            is_pair = isinstance(key, int) and key >= PAIR
            found.setdefault(word, strength * rarity * len(spellings[key]) * (1.5 if is_pair else 1))
    chosen = distinct(sorted(found, key=lambda word: -found[word]), count)
    top = max(found.values(), default=1)
    return {phrase: max(found.get(part, 0) for part in (phrase, *phrase.split())) / top for phrase in chosen}


def label(words: list[str], text: str) -> str:
    """Up to three words as a heading, each in capitals only where `text` always has it so."""
    spelt = []
    for phrase in words[:3]:
        found = re.findall(rf"\b{re.escape(phrase)}\b", text, re.IGNORECASE)
        spelt.append(phrase if not found or phrase in found else Counter(found).most_common(1)[0][0])
    heading = " and ".join(filter(None, [", ".join(spelt[:-1]), *spelt[-1:]]))
    return heading[:1].upper() + heading[1:]


def distinct(phrases: Iterable[str], count: int) -> list[str]:
    """The first phrases that repeat no word. A pair takes the place of earlier words that it holds.

    Once there are enough, only a pair that joins two of them does so: "hong" and "kong" become "hong kong".
    """
    kept: list[str] = []
    taken: dict[str, str] = {}
    for phrase in phrases:
        words = phrase.split()
        held = [word for word in words if word in taken]
        if len(kept) == count and len(held) < 2:
            continue
        if not held:
            kept.append(phrase)
        elif len(words) > 1 and all(taken[word] == word for word in held):
            kept[min(map(kept.index, held))] = phrase
            kept = [earlier for earlier in kept if earlier not in held]
        else:
            continue
        taken |= dict.fromkeys(words, phrase)
    return kept
