"""Why a page scored as it did: the rated pages and the words with the largest parts in the sum."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..store import page_queries, vectors
from ..store.database import Database
from .scorers import Scoring
from .selection import best
from .spaces import KeywordSpace, Space

PAGES_NAMED = 3
WORDS_NAMED = 5
_WORTH_NAMING = 0.3
"""A rated page is named if it gave at least this part of what the first one gave."""


class Reason(NamedTuple):
    contributions: dict[int, float]
    """By the rated page's id, largest first."""
    words: list[str]


class Wording(NamedTuple):
    """What each place of a page's sparse vector stands for: an exact key, and words for people."""

    keys: Sequence[object]
    words: list[str]


def wordings(db: Database, space: Space, ids: Iterable[int]) -> dict[int, Wording]:
    if isinstance(space, KeywordSpace):
        return {page.id: Wording(list(page.keywords), page.words) for page in page_queries.by_id(db, ids).values()}
    return {
        page: Wording(np.frombuffer(terms, "<u4").tolist(), words.split("\n"))
        for page, (terms, words) in vectors.terms_of(db, ids).items()
    }


def reasons(db: Database, scoring: Scoring, rows: np.ndarray) -> list[Reason]:
    if not len(rows) or not len(scoring.rows):
        return [Reason({}, []) for _ in rows]
    ids = scoring.space.snapshot.ids
    pages = scoring.space.vectors(rows)
    named = [
        {int(ids[scoring.rows[rated]]): part for rated, part in _largest(parts)}
        for start in range(0, len(rows), 50)
        for parts in scoring.contributions(rows[start : start + 50])
    ]
    wording = wordings(db, scoring.space, {*ids[rows].tolist(), *(page for some in named for page in some)})
    by_term = pages.values * scoring.query[0][pages.columns]
    return [
        Reason(some, _shared_words(wording.get(page), parts, [wording[rated] for rated in some if rated in wording]))
        for page, some, parts in zip(ids[rows].tolist(), named, by_term, strict=True)
    ]


def _largest(parts: np.ndarray) -> list[tuple[int, float]]:
    floor = max(_WORTH_NAMING * parts.max(), 1e-9)
    strong = np.flatnonzero(parts >= floor)
    strong = strong[np.argsort(-parts[strong], kind="stable")[:PAGES_NAMED]]
    return list(zip(strong.tolist(), parts[strong].tolist(), strict=True))


def _shared_words(own: Wording | None, parts: np.ndarray, rated: list[Wording]) -> list[str]:
    """Two different terms can share a column, so a word is named only if one of the named pages really has it."""
    if own is None:
        return []
    theirs = {key for wording in rated for key in wording.keys}
    places = np.argsort(-parts, kind="stable")[: np.count_nonzero(parts > 0)].tolist()
    return distinct((own.words[at] for at in places if at < len(own.keys) and own.keys[at] in theirs), WORDS_NAMED)


def strongest_words(db: Database, scoring: Scoring, sign: int, count: int) -> dict[str, float]:
    """The words that most raise a page's score (`sign` 1) or lower it (-1), with weights up to 1."""
    pages, snapshot = scoring.vectors, scoring.space.snapshot
    # Scores saturate with a word's count, but to a person the words that a page repeats are what it is about.
    query = sign * replace(pages, weights=pages.weights**3).summed(scoring.weights)[0]
    columns = np.flatnonzero((query > 0) & (sign * scoring.query[0] > 0))
    # A word that hardly any other page has moves little.
    query[columns] *= np.log1p(snapshot.page_counts[columns].clip(1, 10))
    columns = columns[best(query[columns], 4 * count)]
    # Each column is worded by the rated page that has most of it.
    parts = pages.values * (sign * scoring.weights)[:, None].astype(np.float32)
    rated, places = np.nonzero(np.isin(pages.columns, columns, kind="table") & (parts > 0))
    rising = np.argsort(parts[rated, places], kind="stable")
    rated, places = rated[rising], places[rising]
    ids = snapshot.ids[scoring.rows[rated]]
    sources = dict(
        zip(pages.columns[rated, places].tolist(), zip(ids.tolist(), places.tolist(), strict=True), strict=True)
    )
    wording = wordings(db, scoring.space, {page for page, _ in sources.values()})
    weights: dict[str, float] = {}
    for column in columns.tolist():
        page, place = sources[column]
        for word in wording[page].words[place : place + 1] if page in wording else ():
            weights.setdefault(word, float(query[column] / query[columns[0]]))
    return {word: weights[word] for word in sorted(distinct(weights, count), key=lambda word: -weights[word])}


def distinct(phrases: Iterable[str], count: int) -> list[str]:
    """The first phrases that repeat no word. A pair takes the place of an earlier word that it holds."""
    kept: list[str] = []
    for phrase in phrases:
        words = set(phrase.lower().split())
        overlapping = [earlier for earlier in kept if words & set(earlier.lower().split())]
        if not overlapping:
            if len(kept) == count:
                break
            kept.append(phrase)
        elif len(words) > 1 and all(" " not in earlier for earlier in overlapping):
            kept[kept.index(overlapping[0])] = phrase
            kept = [earlier for earlier in kept if earlier not in overlapping]
    return kept
