"""Finds one layer of many rows, by looking for a witness against each candidate.

The relation need not be transitive, so a beaten row still serves as a witness.
"""

from collections.abc import Callable

import numpy as np

from ..tables.columns import Array, Mask, RowIndices
from .best_rows import first, sample
from .budget import Work
from .grid_prune import contenders
from .relations import Agreement, Compound, Key, Relation

TILE = 1 << 17  # Pairs compared at once, so that the matrices stay in the processor's cache.
_FEW_CANDIDATES = 128
_STEPS_TO_SELECT = 10
_CALL = 20_000  # What setting up one comparison of arrays costs, in steps.

Maxima = Callable[[Relation, RowIndices], RowIndices]


def narrowed(relation: Relation, rows: RowIndices, maxima_of: Maxima) -> RowIndices:
    """What stands in for the maxima where a cycle leaves none: the best by each part in turn."""
    assert isinstance(relation, Compound), "only a combination of orders can cycle"
    for part in relation.parts:
        if len(rows) > 1:
            best = maxima_of(part, rows)
            rows = best if len(best) else narrowed(part, rows, maxima_of)
    return rows


def maxima_among(relation: Relation, rows: RowIndices, work: Work) -> RowIndices:
    if isinstance(relation, Key):
        values = relation.values[rows]
        return rows[values == values.max()]
    relation = relation.take(rows)
    kept = _possible_maxima(relation, work)
    relation = relation.take(kept)
    return rows[kept[witnesses(relation, relation, work) < 0]]


def first_maxima(relation: Relation, ties: list[Array], limit: int, work: Work) -> RowIndices:
    """At least the first `limit` maxima in the order of `ties`, or all. A huge layer is never worked out in full."""
    kept = _possible_maxima(relation, work)
    if len(kept) < len(relation):
        relation, ties = relation.take(kept), [tie[kept] for tie in ties]
    found: list[RowIndices] = []
    queue = np.empty(0, np.intp)
    count = tried = 0
    while count < limit and tried < len(kept):
        # As many candidates as should yield the rest, at the rate seen so far.
        end = tried + min(max((limit - count) * (tried + 1) // (count + 1), 8), 4 * tried + limit)
        if len(queue) < min(end, len(kept)):
            work.spend(len(kept) * _STEPS_TO_SELECT)
            queue = first(ties, len(kept), 16 * end)
        rows, tried = queue[tried:end], end
        found.append(rows[witnesses(relation.take(rows), relation, work) < 0])
        count += len(found[-1])
    return kept[np.concatenate(found)]


def _possible_maxima(relation: Relation, work: Work) -> RowIndices:
    """Rows among which the maxima are what they are among all."""
    work.spend(len(relation) * relation.cost() * _STEPS_TO_SELECT)
    keys = relation.keys()
    return contenders(keys, 1, work) if keys else np.arange(len(relation))


def witnesses(candidates: Relation, others: Relation, work: Work, depth: int = 0) -> RowIndices:
    """For each candidate, one of the others that is above it, or -1."""
    if len(candidates) > _FEW_CANDIDATES and len(candidates) * len(others) > 64 * TILE and _plain_keys(candidates):
        return _witnesses_by_halves(candidates, others, work, depth)
    found = _sampled_witnesses(candidates, others, work)
    unbeaten = np.flatnonzero(found < 0)
    found[unbeaten] = _scanned_witnesses(candidates.take(unbeaten), others, work)
    return found


def _plain_keys(relation: Relation) -> list[Array]:
    """The keys on which a witness cannot be lower than the row that it beats."""
    return [part.values for part in relation.parts if isinstance(part, Key)] if isinstance(relation, Agreement) else []


def _witnesses_by_halves(candidates: Relation, others: Relation, work: Work, depth: int) -> RowIndices:
    """Splits the candidates by each key in turn, and sets each half against only the rows that could beat it."""
    mine, theirs = _plain_keys(candidates), _plain_keys(others)
    work.spend((len(others) + _CALL) * others.cost() * _STEPS_TO_SELECT)
    found = np.full(len(candidates), -1)
    middle = len(candidates) // 2
    for half in np.split(np.argpartition(mine[depth % len(mine)], middle), [middle]):
        reach = [their >= my[half].min() for my, their in zip(mine, theirs, strict=True)]
        near = np.flatnonzero(np.logical_and.reduce(reach))
        beaters = witnesses(candidates.take(half), others.take(near), work, depth + 1)
        found[half[beaters >= 0]] = near[beaters[beaters >= 0]]
    return found


def _sampled_witnesses(candidates: Relation, others: Relation, work: Work) -> RowIndices:
    """Most candidates fall to one of a few rows drawn from all over the table, however it is sorted."""
    found = np.full(len(candidates), -1)
    count = max(TILE // 4 // max(len(candidates), 1), 4)
    while count < len(others) // 8 and len(unbeaten := np.flatnonzero(found < 0)):
        some = sample(len(others), count)
        beaters = _scanned_witnesses(candidates.take(unbeaten), others.take(some), work)
        found[unbeaten] = np.where(beaters < 0, -1, some[beaters])
        count *= 4
    return found


def _scanned_witnesses(candidates: Relation, others: Relation, work: Work) -> RowIndices:
    found = np.full(len(candidates), -1)
    cost = candidates.cost()
    group = max(TILE // min(max(len(others), 1), 4096), 1)
    for offset in range(0, len(candidates), group):
        unbeaten = np.arange(offset, min(offset + group, len(candidates)))
        mine, start = candidates.take(unbeaten), 0
        while len(unbeaten) and start < len(others):
            theirs = others.take(slice(start, start + TILE // len(unbeaten)))
            work.spend((len(mine) * len(theirs) + _CALL) * cost)
            below = _below(mine, theirs)
            if (beaten := below.any(axis=1)).any():
                found[unbeaten[beaten]] = start + below[beaten].argmax(axis=1)
                unbeaten = unbeaten[~beaten]
                mine = candidates.take(unbeaten)
            start += len(theirs)
    return found


def _below(mine: Relation, theirs: Relation) -> Mask:
    """NumPy is fast along the last axis, so the longer side goes there."""
    return mine.compare(theirs)[0] if len(mine) <= len(theirs) else theirs.compare(mine)[1].T
