"""Finds the maxima of many rows, by looking for a row that dominates each candidate.

The relation need not be transitive, so a dominated row may be the only one that dominates another.
"""

from collections.abc import Callable

import numpy as np

from ..tables.columns import Array, Mask, RowIndices
from .best_rows import first, sample
from .budget import Budget
from .grid_prune import contenders
from .relations import Agreement, Compound, Key, Relation

TILE = 1 << 17  # Pairs compared at once, so that the matrices stay in the processor's cache.
_FEW_CANDIDATES = 128
_STEPS_TO_SELECT = 10
_CALL = 20_000  # What setting up one comparison of arrays costs, in steps.

Maxima = Callable[[Relation, RowIndices], RowIndices]


def narrowed(relation: Relation, rows: RowIndices, maxima_of: Maxima) -> RowIndices:
    """The first layer where a cycle leaves no maxima: the best by the first part, then by the next, and so on."""
    assert isinstance(relation, Compound), "only a combination of orders can cycle"
    for part in relation.parts:
        if len(rows) > 1:
            best = maxima_of(part, rows)
            rows = best if len(best) else narrowed(part, rows, maxima_of)
    return rows


def maxima_among(relation: Relation, rows: RowIndices, budget: Budget) -> RowIndices:
    if isinstance(relation, Key):
        values = relation.values[rows]
        return rows[values == values.max()]
    relation = relation.take(rows)
    kept = _possible_maxima(relation, budget)
    relation = relation.take(kept)
    return rows[kept[dominators(relation, relation, budget) < 0]]


def first_maxima(relation: Relation, ties: list[Array], limit: int, budget: Budget) -> RowIndices:
    """At least the first `limit` maxima in the order of `ties`, or all. A huge layer is never worked out in full."""
    kept = _possible_maxima(relation, budget)
    if len(kept) < len(relation):
        relation, ties = relation.take(kept), [tie[kept] for tie in ties]
    found: list[RowIndices] = []
    queue = np.empty(0, np.intp)
    count = tried = 0
    while count < limit and tried < len(kept):
        # As many candidates as should yield the rest, at the rate seen so far.
        end = tried + min(max((limit - count) * (tried + 1) // (count + 1), 8), 4 * tried + limit)
        if len(queue) < min(end, len(kept)):
            budget.spend(len(kept) * _STEPS_TO_SELECT)
            queue = first(ties, len(kept), 16 * end)
        rows, tried = queue[tried:end], end
        found.append(rows[dominators(relation.take(rows), relation, budget) < 0])
        count += len(found[-1])
    return kept[np.concatenate(found)]


def _possible_maxima(relation: Relation, budget: Budget) -> RowIndices:
    """A subset of the rows that has the same maxima as all of them."""
    budget.spend(len(relation) * relation.cost() * _STEPS_TO_SELECT)
    keys = relation.keys()
    return contenders(keys, 1, budget) if keys else np.arange(len(relation))


def dominators(candidates: Relation, others: Relation, budget: Budget, depth: int = 0) -> RowIndices:
    """For each candidate, one of the others that is above it, or -1."""
    if len(candidates) > _FEW_CANDIDATES and len(candidates) * len(others) > 64 * TILE and _plain_keys(candidates):
        return _dominators_by_halves(candidates, others, budget, depth)
    found = _sampled_dominators(candidates, others, budget)
    unbeaten = np.flatnonzero(found < 0)
    found[unbeaten] = _scanned_dominators(candidates.take(unbeaten), others, budget)
    return found


def _plain_keys(relation: Relation) -> list[Array]:
    """The keys on which a row cannot be lower than one that it dominates."""
    return [part.values for part in relation.parts if isinstance(part, Key)] if isinstance(relation, Agreement) else []


def _dominators_by_halves(candidates: Relation, others: Relation, budget: Budget, depth: int) -> RowIndices:
    """Splits the candidates by each key in turn, and sets each half against only the rows that could beat it.

    Where attributes are opposed and layers are long, this keeps the search from being quadratic.
    """
    mine, theirs = _plain_keys(candidates), _plain_keys(others)
    budget.spend((len(others) + _CALL) * others.cost() * _STEPS_TO_SELECT)
    found = np.full(len(candidates), -1)
    middle = len(candidates) // 2
    for half in np.split(np.argpartition(mine[depth % len(mine)], middle), [middle]):
        reach = [their >= my[half].min() for my, their in zip(mine, theirs, strict=True)]
        near = np.flatnonzero(np.logical_and.reduce(reach))
        above = dominators(candidates.take(half), others.take(near), budget, depth + 1)
        found[half[above >= 0]] = near[above[above >= 0]]
    return found


def _sampled_dominators(candidates: Relation, others: Relation, budget: Budget) -> RowIndices:
    """Most candidates fall to one of a few rows drawn from all over the table, however it is sorted."""
    found = np.full(len(candidates), -1)
    count = max(TILE // 4 // max(len(candidates), 1), 4)
    while count < len(others) // 8 and len(unbeaten := np.flatnonzero(found < 0)):
        some = sample(len(others), count)
        above = _scanned_dominators(candidates.take(unbeaten), others.take(some), budget)
        found[unbeaten] = np.where(above < 0, -1, some[above])
        count *= 4
    return found


def _scanned_dominators(candidates: Relation, others: Relation, budget: Budget) -> RowIndices:
    found = np.full(len(candidates), -1)
    cost = candidates.cost()
    group = max(TILE // min(max(len(others), 1), 4096), 1)
    for offset in range(0, len(candidates), group):
        unbeaten = np.arange(offset, min(offset + group, len(candidates)))
        mine, start = candidates.take(unbeaten), 0
        while len(unbeaten) and start < len(others):
            theirs = others.take(slice(start, start + TILE // len(unbeaten)))
            budget.spend((len(mine) * len(theirs) + _CALL) * cost)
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
