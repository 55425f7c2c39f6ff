"""Why a page scored as it did: the rated pages and the words with the largest parts in the sum."""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from ...store import page_queries, vectors
from ...store.database import Database
from ..topk import best
from .scorers import Scoring
from .spaces import KeywordSpace, Space

PAGES_NAMED = 3
WORDS_NAMED = 5
_BATCH = 20
_WORTH_NAMING = 0.3
"""A rated page is named if it gave at least this part of what the first one gave."""


class Reason(NamedTuple):
    contributions: dict[int, float]
    """By the rated page's id, largest first."""
    words: list[str]


class PageTerms(NamedTuple):
    """What each place of a page's sparse vector stands for: an exact key, and words for people, a line each."""

    keys: Sequence[object]
    lines: str


def page_terms(db: Database, space: Space, ids: Iterable[int]) -> dict[int, PageTerms]:
    if isinstance(space, KeywordSpace):
        pages = page_queries.by_id(db, ids).values()
        return {page.id: PageTerms(list(page.keywords), "\n".join(page.words)) for page in pages}
    return {
        page: PageTerms(struct.unpack(f"<{len(terms) // 4}I", terms), lines)
        for page, (terms, lines) in vectors.terms_of(db, ids).items()
    }


def reasons(db: Database, scoring: Scoring, rows: np.ndarray) -> list[Reason]:
    if not len(scoring.rows):
        return [Reason({}, []) for _ in rows]
    batches = (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))
    return [reason for batch in batches for reason in _reasons(db, scoring, batch)]


def _reasons(db: Database, scoring: Scoring, rows: np.ndarray) -> list[Reason]:
    ids, pages = scoring.space.snapshot.ids, scoring.space.vectors(rows)
    by_rated = scoring.contributions(pages, rows)
    by_rated[:, scoring.weights < 0] = 0  # Being unlike a disliked page raises a score too, but is no reason to give.
    largest, parts_of = _largest(by_rated, PAGES_NAMED)
    named = [
        {page: part for page, part in zip(rated, parts, strict=True) if part >= max(_WORTH_NAMING * parts[0], 1e-9)}
        for rated, parts in zip(ids[scoring.rows[largest]].tolist(), parts_of.tolist(), strict=True)
    ]
    terms = page_terms(db, scoring.space, {*ids[rows].tolist(), *(page for some in named for page in some)})
    by_term = pages.weights * scoring.query[0].take(pages.columns)
    strongest, raising = np.argsort(-by_term, axis=1).tolist(), (by_term > 0).sum(axis=1).tolist()
    return [
        Reason(some, _shared_words(terms.get(page), places[:count], [terms[one] for one in some if one in terms]))
        for page, some, places, count in zip(ids[rows].tolist(), named, strongest, raising, strict=True)
    ]


def _largest(values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The places and the values of each row's few largest, largest first; of equal ones, the earliest."""
    left, each = values.copy(), np.arange(len(values))
    places = np.empty((len(values), min(count, values.shape[1])), np.intp)
    for found in places.T:
        found[:] = left.argmax(axis=1)
        left[each, found] = -np.inf
    return places, values[each[:, None], places]


def _shared_words(own: PageTerms | None, places: list[int], rated: list[PageTerms]) -> list[str]:
    """Two different terms can share a column, so a word is named only if one of the named pages really has it."""
    if own is None:
        return []
    theirs, words = set().union(*(terms.keys for terms in rated)), own.lines.split("\n")
    shared = (words[at] for at in places if at < len(own.keys) and own.keys[at] in theirs)
    return distinct(islice(shared, 3 * WORDS_NAMED), WORDS_NAMED)


def strongest_words(db: Database, scoring: Scoring, count: int, signs: Sequence[int]) -> list[dict[str, float]]:
    """For each sign, the words that most raise a page's score (1) or lower it (-1), with weights up to 1."""
    snapshot, (pages, _) = scoring.space.snapshot, scoring.vectors.compact
    # Scores saturate with a word's count, but to a person the words that a page repeats are what it is about.
    stressed = replace(pages, weights=pages.weights * np.square(pages.weights, dtype=np.float32))
    strengths, effects = stressed.summed(scoring.weights)[0], pages.summed(scoring.weights)[0]
    columns = np.flatnonzero(strengths * effects > 0)
    # A word that hardly any other page has moves little. A compact id is 1 + the flat index of one occurrence.
    reach = snapshot.document_frequency[scoring.vectors.columns.ravel()[columns - 1]].clip(1, 10)
    strengths = strengths[columns] / np.sqrt(pages.column_weight_sq[columns]) * np.log1p(reach)
    tops = [[at for at in best(sign * strengths, 8 * count).tolist() if sign * strengths[at] > 0] for sign in signs]
    words = _words_for(db, scoring, columns[list(chain(*tops))])
    found = []
    for top in tops:
        weights = dict[str, float]()
        for column, strength in zip(columns[top].tolist(), strengths[top].tolist(), strict=True):
            weights.setdefault(words[column], strength / float(strengths[top[0]]))
        chosen = distinct(filter(None, weights), count)
        found.append({phrase: max(weights.get(part, 0) for part in (phrase, *phrase.split())) for phrase in chosen})
    return found


def _words_for(db: Database, scoring: Scoring, columns: np.ndarray) -> dict[int, str]:
    """Each compact column, as the rated page that has most of it spells it."""
    pages, _ = scoring.vectors.compact
    wanted = np.zeros(pages.width, bool)
    wanted[columns] = True
    cells = np.flatnonzero(wanted.take(pages.columns))
    cells = cells[np.argsort(pages.weights.take(cells), kind="stable")]
    source = np.empty(pages.width, np.intp)
    source[pages.columns.take(cells)] = cells
    rated, places = np.divmod(source[columns], pages.columns.shape[1])
    ids = scoring.space.snapshot.ids[scoring.rows[rated]].tolist()
    lines = {page: one.lines.split("\n") for page, one in page_terms(db, scoring.space, set(ids)).items()}
    return {
        column: "".join(lines.get(page, [])[place : place + 1])
        for column, page, place in zip(columns.tolist(), ids, places.tolist(), strict=True)
    }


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
