"""Non-dominated sorting: the first layers of a relation that is not a plain sort."""

from bisect import bisect_right

import numpy as np

from ..tables.columns import Array, RowIndices
from . import domination_count
from .best_rows import descending
from .budget import Budget
from .grid_prune import contenders
from .maxima import dominators, first_maxima, maxima_among, narrowed
from .relations import Agreement, Inclusion, Key, Priority, Relation

_FEW_WANTED = 32
_FEW_ROWS = 3000
_STEPS_TO_SORT = 200


def non_dominated_sort(relation: Relation, ties: list[Array], k: int, budget: Budget) -> tuple[RowIndices, Array]:
    """Rows that include the first k, with their layers. `ties` orders the rows inside a layer."""
    rows = _relevant(relation, k, budget)
    relation, ties = _subset(relation, ties, rows)
    if k <= _FEW_WANTED and len(rows) > 8 * _FEW_ROWS:
        layers = _one_by_one(relation, ties, k, k, budget)
    else:
        if ties:
            order = descending(ties)
            relation, rows = relation.take(order), rows[order]
        distinct, which = _distinct(relation, budget)
        layers = _layers(distinct, min(k, len(distinct)), k, budget)[which]
    reached = np.flatnonzero(layers)
    return rows[reached], layers[reached]


def _subset(relation: Relation, ties: list[Array], rows: RowIndices) -> tuple[Relation, list[Array]]:
    """`rows` is ascending, so all of them need no copy."""
    return (relation, ties) if len(rows) == len(relation) else (relation.take(rows), [tie[rows] for tie in ties])


def _relevant(relation: Relation, k: int, budget: Budget) -> RowIndices:
    """An ascending subset of the rows that gives the same first k as all of them."""
    keys = relation.keys()
    rows = contenders(keys, k, budget) if keys else np.arange(len(relation))
    if len(rows) <= _FEW_ROWS or not isinstance(relation, Priority) or not (lead := relation.parts[0].keys()):
        return rows
    # A row that k others dominate in the first part cannot be an answer. It matters only because it may dominate an
    # answer, and one such row for each possible answer is enough.
    answers = rows[contenders([key[rows] for key in lead], k, budget)]
    if len(answers) > min(len(rows) // 4, 8 * k + _FEW_ROWS):
        return rows
    others = np.setdiff1d(rows, answers, assume_unique=True)
    found = dominators(relation.take(answers), relation.take(others), budget)
    return np.union1d(answers, others[found[found >= 0]])


def _distinct(relation: Relation, budget: Budget) -> tuple[Relation, RowIndices]:
    """One row for each group of equal rows, in order of first appearance, and each row's group.

    Keys become ranks on the way, because small integers compare several times faster than floats.
    """
    size = len(relation)
    budget.spend(size * relation.cost() * _STEPS_TO_SORT)
    relation = relation.map(lambda leaf: Key(_ranks(leaf.values)) if isinstance(leaf, Key) else leaf)
    groups, span = np.zeros(size, np.int64), 1
    for leaf in relation.leaves():
        for codes in np.sort(leaf.codes + 1).T if isinstance(leaf, Inclusion) else [leaf.values]:
            values = int(codes.max()) + 1
            if span * values >= 1 << 62:
                groups, span = _ranks(groups).astype(np.int64), size
            groups, span = groups * values + codes, span * values
    groups = _ranks(groups)
    leaders = np.full(int(groups.max()) + 1, size)
    np.minimum.at(leaders, groups, np.arange(size))
    return relation.take(np.sort(leaders)), _ranks(leaders)[groups]


def _ranks(values: Array) -> Array:
    if values.dtype == bool:
        return values.view(np.int8)
    distinct, ranks = np.unique(values, return_inverse=True)
    return ranks.astype(np.min_scalar_type(-len(distinct)))


def _layers(relation: Relation, wanted: int, limit: int, budget: Budget) -> Array:
    """The layers of distinct rows until `wanted` have one, and 0 for the rest. Only the `limit`-th may cut a layer."""
    size = len(relation)
    if isinstance(relation, Agreement) and [type(part) for part in relation.parts] == [Key, Key]:
        return _sweep(relation.keys() or [])
    if size <= _FEW_ROWS or size <= min(_FEW_ROWS * (wanted / _FEW_WANTED) ** 0.5, domination_count.MATRIX_ROWS):
        return domination_count.sort_by_counting(relation, wanted, budget)
    if wanted == 1:
        return _one_by_one(relation, [], 1, limit, budget)
    layers, left, done, spent = np.zeros(size, np.int32), np.arange(size), 0, budget.spent
    while done < wanted:
        rest, todo = relation.take(left), wanted - done
        step = min(todo, max(wanted // 4, _FEW_WANTED)) if done and wanted > _FEW_WANTED else 1
        rows = left[_relevant(rest, step, budget)] if step > 1 else left
        # Count dominators for all that is left if layers have been costly so far, and pruning drops few rows.
        costly = done and (budget.spent - spent) * todo // done > domination_count.steps_to_sort(rest, todo)
        if costly and len(rows) ** 2 * todo >= len(left) ** 2 * step:
            rows, found = left, domination_count.sort_by_counting(rest, todo, budget)
        else:
            found = _layers(relation.take(rows), step, limit - done, budget)
        layers[rows] = np.where(found > 0, found + layers.max(), 0)
        left, done = left[layers[left] == 0], done + int(np.count_nonzero(found))
    return layers


def _one_by_one(relation: Relation, ties: list[Array], wanted: int, limit: int, budget: Budget) -> Array:
    """As `_layers`, by finding the maxima of the remaining rows again and again."""
    layers, left = np.zeros(len(relation), np.int32), np.arange(len(relation))
    number = done = 0
    while done < wanted:
        rest, rest_ties = _subset(relation, ties, left)
        if limit - done < len(left) // 8:
            layer = left[first_maxima(rest, rest_ties, limit - done, budget)]
        else:
            layer = maxima_among(relation, left, budget)
        if not len(layer):
            layer = narrowed(relation, left, lambda part, rows: maxima_among(part, rows, budget))
        number, done = number + 1, done + len(layer)
        layers[layer] = number
        if done < wanted:
            left = left[layers[left] == 0]
    return layers


def _sweep(keys: list[Array]) -> Array:
    """Every layer of distinct rows under two keys. Going down the first, a row joins the first layer it tops."""
    order = descending(keys)
    peaks: list[int] = []  # Each layer's highest second key so far, negated so that the list ascends.
    found = []
    for value in (~keys[1][order]).tolist():
        layer = bisect_right(peaks, value)
        peaks[layer : layer + 1] = [value]
        found.append(layer + 1)
    layers = np.empty(len(order), np.int32)
    layers[order] = found
    return layers
