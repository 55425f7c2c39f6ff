"""Layers, maxima and the top k, exactly. Whatever part of an order is a sort is done as one."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....common.errors import BadInput
from ..syntax.tree import Order
from ..tables.columns import Array, Mask, RowIndices
from ..tables.table import Table
from .best_rows import changes, cut, descending, first, stride
from .budget import Budget
from .compiler import compile_order, key
from .layers import non_dominated_sort
from .maxima import maxima_among, narrowed
from .relations import Priority, Relation, in_priority, leading_keys

_SMALL_GROUP = 128


class Ranking(NamedTuple):
    """Row numbers from the best down, and the layer of each, from 1."""

    rows: RowIndices
    layers: Array


def rank(order: Order, table: Table, k: int | None = None, among: Mask | None = None) -> Ranking:
    """The first k rows, or all: by layer, then by `score` descending, then by row. `among` marks the candidates."""
    if k is not None and k < 0:
        raise BadInput(f"cannot give {k} rows")
    relation, scores = compile_order(order, table), table.scores()
    candidates = None if among is None else np.flatnonzero(_contenders(relation, among, k))
    if candidates is not None:
        relation, scores = relation.take(candidates), None if scores is None else scores[candidates]
    k = len(relation) if k is None else min(k, len(relation))
    if k == 0:
        return Ranking(np.empty(0, np.intp), np.empty(0, np.int64))
    rows, numbers = _top(relation, [] if scores is None else [key(scores).values], k, Budget(k))
    return Ranking(rows if candidates is None else candidates[rows], numbers)


def _contenders(relation: Relation, among: Mask, k: int | None) -> Mask:
    """The candidates, less those that a sample shows to be below k others on the first key."""
    lead, _ = leading_keys(relation)
    if not lead or not k:
        return among
    step = stride(len(among), k)
    some = lead[0][::step][among[::step]]
    return among if len(some) < k else among & (lead[0] >= np.partition(some, -k)[-k])


def layers(order: Order, table: Table, among: Mask | None = None) -> list[RowIndices]:
    """The rows of each layer, from the top."""
    rows, numbers = rank(order, table, among=among)
    return np.split(rows, np.flatnonzero(np.diff(numbers)) + 1) if len(rows) else []


def maxima(order: Order, table: Table, among: Mask | None = None) -> RowIndices:
    """The first layer: the paper's maxima, unless a cycle leaves none."""
    relation, scores = compile_order(order, table), table.scores()
    rows = np.arange(table.size) if among is None else np.flatnonzero(among)
    if not len(rows):
        return rows
    budget = Budget(len(rows))
    best = maxima_among(relation, rows, budget)
    if not len(best):
        best = narrowed(relation, rows, lambda part, left: maxima_among(part, left, budget))
    return best if scores is None else best[descending([key(scores[best]).values])]


def _top(relation: Relation, ties: list[Array], k: int, budget: Budget) -> Ranking:
    lead, rest = leading_keys(relation)
    if rest is None:
        rows = first(lead + ties, len(relation), k)
        return Ranking(rows, np.cumsum(changes(lead, rows)))
    if lead:
        return _in_turn(_groups(relation, lead, rest, k), ties, k, budget)
    if isinstance(relation, Priority) and (ideal := _at_ideal_point(relation.parts[0])) is not None:
        return _in_turn(_ideal_point_first(relation, ideal), ties, k, budget)
    return _non_dominated(relation, ties, k, budget)


def _non_dominated(relation: Relation, ties: list[Array], k: int, budget: Budget) -> Ranking:
    rows, numbers = non_dominated_sort(relation, ties, k, budget)
    order = np.argsort(rows, kind="stable")
    rows, numbers = rows[order], numbers[order]
    chosen = first([-numbers, *(tie[rows] for tie in ties)], len(rows), k)
    return Ranking(rows[chosen], numbers[chosen].astype(np.int64))


class _Stage(NamedTuple):
    """Some rows, in row order, that are above all rows of later stages; and the relation that orders them."""

    rows: RowIndices
    relation: Relation
    splits: bool  # Whether a sort may settle more of it.


def _in_turn(stages: Iterator[_Stage], ties: list[Array], k: int, budget: Budget) -> Ranking:
    found: list[Ranking] = []
    for rows, relation, splits in stages:
        solve = _top if splits else _non_dominated
        part = solve(relation.take(rows), [tie[rows] for tie in ties], min(k, len(rows)), budget)
        found.append(Ranking(rows[part.rows], part.layers + (found[-1].layers[-1] if found else 0)))
        k -= len(part.rows)
        if k == 0:
            break
    return Ranking(np.concatenate([part.rows for part in found]), np.concatenate([part.layers for part in found]))


def _groups(relation: Relation, lead: list[Array], rest: Relation, k: int) -> Iterator[_Stage]:
    """Rows that are level on the leading keys. Small groups go in batches, to spread the cost of a stage."""
    above, level = cut(lead, len(relation), k)
    above = above[descending([values[above] for values in lead])]
    start = previous = 0
    for end in [*np.flatnonzero(changes(lead, above))[1:].tolist(), len(above)]:
        large = end - previous >= _SMALL_GROUP
        if large and previous > start:
            yield _Stage(np.sort(above[start:previous]), relation, False)
            start = previous
        if end - start >= _SMALL_GROUP or start < end == len(above):
            yield _Stage(np.sort(above[start:end]), rest if large else relation, large)
            start = end
        previous = end
    yield _Stage(level, rest, True)


def _at_ideal_point(relation: Relation) -> Mask | None:
    """The rows that are highest on every key at once, if any: those that meet all filters, or sit at the ideal."""
    keys = relation.keys()
    ideal = np.logical_and.reduce([values == values.max() for values in keys]) if keys else None
    return ideal if ideal is not None and ideal.any() else None


def _ideal_point_first(relation: Priority, ideal: Mask) -> Iterator[_Stage]:
    yield _Stage(np.flatnonzero(ideal), in_priority(relation.parts[1:]), True)
    yield _Stage(np.flatnonzero(~ideal), relation, False)
