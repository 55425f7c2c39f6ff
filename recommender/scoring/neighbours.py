"""Related pages for a whole site at once."""

from collections.abc import Iterator

import numpy as np

from ..index.block import sparse
from ..index.snapshot import Snapshot
from ..rerank.near_duplicates import NearDuplicateFilter
from ..topk import best
from .spaces import TermSpace

_CELLS = 4_000_000


def among(snapshot: Snapshot, rows: np.ndarray) -> Iterator[Iterator[tuple[int, float]]]:
    """For each of the rows, the others with their scores, best first and one for each story."""
    space = snapshot.derived(TermSpace)
    pages = space.vectors(rows)
    terms = sparse(pages.columns, pages.values, pages.width)
    by_term = terms.T.tocsr()
    by_term.eliminate_zeros()
    step = max(1, _CELLS // max(len(rows), 1))
    for start in range(0, len(rows), step):
        block = slice(start, start + step)
        scores = (terms[block] @ by_term).toarray() + pages.dense[block] @ pages.dense.T
        scores *= space.prior[rows]
        for row, row_scores in zip(rows[block], scores, strict=True):
            yield _ranked(snapshot, row, rows, row_scores)


def _ranked(snapshot: Snapshot, row: int, rows: np.ndarray, scores: np.ndarray) -> Iterator[tuple[int, float]]:
    duplicates, done = NearDuplicateFilter(snapshot, np.array([row])), 0
    while done < len(rows):
        places = best(scores, 4 * done + 32)
        for other, score in zip(rows[places[done:]].tolist(), scores[places[done:]].tolist(), strict=True):
            if other != row and duplicates.admit(other):
                yield other, score
        done = len(places)
