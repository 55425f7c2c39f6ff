"""Why a page scored as it did: the pages, the words and the origin with the largest parts in the sum."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from ...store.database import Database
from ..topk import best
from .affinity import Origin
from .scorers import Scoring
from .vectors import Vectors
from .words import PageTerms, distinct, is_filler, page_terms

PAGES_NAMED = 3
WORDS_NAMED = 5
MOST_COMPARED = 600
"""The pages that are named come from this many pieces of positive feedback, the weightiest."""

_BATCH = 20
_WORTH_NAMING = 0.3
"""A page is named if it gave at least this part of what the first one gave, and an origin if this part of the score."""
_WORD_WORTH_NAMING = 0.1


class Reason(NamedTuple):
    contributions: dict[int, float]
    """By the id of the page that was liked, saved or opened, largest first."""
    words: list[str]
    """Each is spelt alike in the page and in the first of those."""
    origin: Origin | None = None


def reasons(db: Database, scoring: Scoring, rows: np.ndarray) -> list[Reason]:
    positive = np.flatnonzero(scoring.weights > 0)[::-1]  # Being unlike a disliked page is no reason to give.
    if not len(positive):
        return [Reason({}, []) for _ in rows]
    among = np.sort(positive[best(scoring.weights[positive], MOST_COMPARED)])
    batches = (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))
    return [reason for batch in batches for reason in _reasons(db, scoring, among, batch)]


def _reasons(db: Database, scoring: Scoring, among: np.ndarray, rows: np.ndarray) -> list[Reason]:
    ids, pages = scoring.space.snapshot.ids, scoring.space.vectors(rows)
    terms, parts = scoring.space.snapshot.run(
        lambda: page_terms(db, scoring.space, ids[rows].tolist()), lambda: scoring.contributions(pages, rows, among)
    )
    parts[rows[:, None] == scoring.rows[among]] = 0  # A saved page is no reason for itself.
    liked = ids[scoring.rows[among]]
    named = [_largest(liked, row) for row in parts]
    firsts = [next(iter(some), 0) for some in named]
    terms |= page_terms(db, scoring.space, set(firsts))
    by_term = pages.weights * scoring.centroid.terms.take(pages.columns)
    words = [
        _shared_words(scoring, terms[page], terms[first], values) if page in terms and first in terms else []
        for page, first, values in zip(ids[rows].tolist(), firsts, by_term, strict=True)
    ]
    return list(map(Reason, named, words, _origins(scoring, pages, rows)))


def _largest(ids: np.ndarray, parts: np.ndarray) -> dict[int, float]:
    places = best(parts, PAGES_NAMED)
    places = places[parts[places] >= max(_WORTH_NAMING * parts[places[0]], 1e-9)]
    return dict(zip(ids[places].tolist(), parts[places].tolist(), strict=True))


def _shared_words(scoring: Scoring, own: PageTerms, named: PageTerms, values: np.ndarray) -> list[str]:
    """`values` are the parts of the score that the page's own terms gave."""
    theirs, parts = set(named.words), values.tolist()
    places = sorted((at for at, word in enumerate(own.words) if word and word in theirs), key=lambda at: -parts[at])
    specific = (at for at in places if parts[at] > 0 and not is_filler(scoring.space, own.keys[at], own.words[at]))
    places = list(islice(specific, 2 * WORDS_NAMED))
    return distinct((own.words[at] for at in places if parts[at] >= _WORD_WORTH_NAMING * parts[places[0]]), WORDS_NAMED)


def _origins(scoring: Scoring, pages: Vectors, rows: np.ndarray) -> list[Origin | None]:
    if scoring.affinity is None:
        return [None] * len(rows)
    counts = scoring.bonus(rows) > np.maximum(_WORTH_NAMING * scoring.of(pages, rows), scoring.deviation)
    return [scoring.affinity.favourite(row) if it_counts else None for row, it_counts in zip(rows, counts, strict=True)]
