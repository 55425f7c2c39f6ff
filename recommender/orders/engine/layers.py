"""The first layers of a relation that no sort can settle."""

from bisect import bisect_right

import numpy as np

from ..tables.columns import Array, RowIndices
from . import domination_count
from .best_rows import descending, sample
from .budget import Work
from .grid_prune import contenders
from .maxima import first_maxima, maxima_among, narrowed, witnesses
from .relations import Agreement, Inclusion, Key, Priority, Relation

_FEW_WANTED = 32
_FEW_ROWS = 3000
_FRONT_SAMPLE = 512
_STEPS_TO_SORT = 200


def peel(relation: Relation, ties: list[Array], k: int, work: Work) -> tuple[RowIndices, Array]:
    """Rows that include the first k, with their layers. `ties` orders the rows inside a layer."""
    if _has_long_front(relation, k, work) and len(rows := first_maxima(relation, ties, k, work)) >= k:
        return rows, np.ones(len(rows), np.int32)
    rows = _relevant(relation, k, work)
    relation, ties = _subset(relation, ties, rows)
    if k <= _FEW_WANTED and len(rows) > 8 * _FEW_ROWS:
        layers = _one_by_one(relation, ties, k, k, work)
    else:
        if ties:
            order = descending(ties)
            relation, rows = relation.take(order), rows[order]
        distinct, which = _distinct(relation, work)
        layers = _layers(distinct, min(k, len(distinct)), k, work)[which]
    reached = np.flatnonzero(layers)
    return rows[reached], layers[reached]


def _has_long_front(relation: Relation, k: int, work: Work) -> bool:
    """A guess from a sample at whether the first layer holds k rows, as it does where attributes are opposed."""
    if len(relation) <= 4 * _FEW_ROWS or k > len(relation) // 64 or not isinstance(relation, Agreement):
        return False
    some = relation.take(sample(len(relation), _FRONT_SAMPLE))
    work.spend(len(some) ** 2 * some.cost())
    front = int(np.count_nonzero(witnesses(some, some, work) < 0))
    return front >= min(k, _FRONT_SAMPLE // 8)


def _subset(relation: Relation, ties: list[Array], rows: RowIndices) -> tuple[Relation, list[Array]]:
    """`rows` is ascending, so all of them need no copy."""
    return (relation, ties) if len(rows) == len(relation) else (relation.take(rows), [tie[rows] for tie in ties])


def _relevant(relation: Relation, k: int, work: Work) -> RowIndices:
    """In row order, rows on which the first k come out as they do on all."""
    keys = relation.keys()
    rows = contenders(keys, k, work) if keys else np.arange(len(relation))
    if len(rows) <= _FEW_ROWS or not isinstance(relation, Priority) or not (lead := relation.parts[0].keys()):
        return rows
    # A row that k others dominate in the first part is no answer, and stays to the end. Such rows matter only as
    # witnesses, and one for each possible answer is enough.
    answers = rows[contenders([key[rows] for key in lead], k, work)]
    if len(answers) > min(len(rows) // 4, 8 * k + _FEW_ROWS):
        return rows
    others = np.setdiff1d(rows, answers, assume_unique=True)
    found = witnesses(relation.take(answers), relation.take(others), work)
    return np.union1d(answers, others[found[found >= 0]])


def _distinct(relation: Relation, work: Work) -> tuple[Relation, RowIndices]:
    """One row for each group of equal rows, in order of first appearance, and each row's group.

    Keys become ranks on the way, because small integers compare several times faster than floats.
    """
    size = len(relation)
    work.spend(size * relation.cost() * _STEPS_TO_SORT)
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


def _layers(relation: Relation, wanted: int, limit: int, work: Work) -> Array:
    """The layers of distinct rows until `wanted` have one, and 0 for the rest. Only the `limit`-th may cut a layer."""
    size = len(relation)
    if isinstance(relation, Agreement) and [type(part) for part in relation.parts] == [Key, Key]:
        return _sweep(relation.keys() or [])
    if size <= _FEW_ROWS or size <= min(_FEW_ROWS * (wanted / _FEW_WANTED) ** 0.5, domination_count.MATRIX_ROWS):
        return domination_count.peel_by_tally(relation, wanted, work)
    if wanted == 1:
        return _one_by_one(relation, [], 1, limit, work)
    layers, left, done, spent = np.zeros(size, np.int32), np.arange(size), 0, work.spent
    while done < wanted:
        rest, todo = relation.take(left), wanted - done
        step = min(todo, max(wanted // 4, _FEW_WANTED)) if done and wanted > _FEW_WANTED else 1
        rows = left[_relevant(rest, step, work)] if step > 1 else left
        # Counting all that is left pays where layers have proved dear, and pruning for the next few drops little.
        dear = done and (work.spent - spent) * todo // done > domination_count.steps_to_peel(rest, todo)
        if dear and len(rows) ** 2 * todo >= len(left) ** 2 * step:
            rows, found = left, domination_count.peel_by_tally(rest, todo, work)
        else:
            found = _layers(relation.take(rows), step, limit - done, work)
        layers[rows] = np.where(found > 0, found + layers.max(), 0)
        left, done = left[layers[left] == 0], done + int(np.count_nonzero(found))
    return layers


def _one_by_one(relation: Relation, ties: list[Array], wanted: int, limit: int, work: Work) -> Array:
    layers, left = np.zeros(len(relation), np.int32), np.arange(len(relation))
    number = done = 0
    while done < wanted:
        rest, rest_ties = _subset(relation, ties, left)
        if limit - done < len(left) // 8:
            layer = left[first_maxima(rest, rest_ties, limit - done, work)]
        else:
            layer = maxima_among(relation, left, work)
        if not len(layer):
            layer = narrowed(relation, left, lambda part, rows: maxima_among(part, rows, work))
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
