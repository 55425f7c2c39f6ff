"""Turns a tree into a relation over a table's rows.

IO is carried down to the leaves, so that a missing value stays lowest. Neither NCO nor LSPO can tell a tie from no
opinion, so AO, stated orders and PREFER are each an `Agreement` of two keys that disagree on incomparable rows.
"""

import numpy as np

from ....common.errors import BadInput, TooLarge
from ..syntax.literals import Scalar, Value, spell_value
from ..syntax.tree import ANY, AO, BASE, FO, IO, LIKE, LSPO, NCO, PREFER, SIM, SO, Compare, Has, Order
from ..tables.columns import MAX_SET_CELLS, Array, Column, Mask, Sets
from ..tables.table import Table
from .predicates import where
from .relations import Agreement, Inclusion, Key, Priority, Relation, in_priority
from .similarities import degrees, numeric

MAX_TERMS = 100
_MEMBERS_AS_KEYS = 10


def compile_order(order: Order, table: Table) -> Relation:
    terms = sum(isinstance(node, BASE | Compare | Has | SIM | LIKE | PREFER) for node in order.walk())
    if terms > MAX_TERMS:
        raise TooLarge(f"the order has {terms:,} terms, and the limit is {MAX_TERMS}")
    relation = _compile(order, table, False)
    if sum(leaf.codes.size for leaf in relation.leaves() if isinstance(leaf, Inclusion)) > MAX_SET_CELLS:
        raise TooLarge(f"the sets that this order compares are over the limit of {MAX_SET_CELLS:,} members in all")
    return relation


def key(values: Array, inverted: bool = False) -> Key:
    """Numbers as a key with missing values lowest. They are copied only to invert them or to fill a gap."""
    if values.dtype.kind != "f":
        return Key(~values if inverted else values)
    if inverted:
        values = -values
    if not values.min(initial=0) > -np.inf:
        values = np.fmax(np.maximum(values, np.finfo(values.dtype).min), -np.inf)
    return Key(values)


def _compile(order: Order, table: Table, inverted: bool) -> Relation:
    match order:
        case IO():
            return _compile(order.of, table, not inverted)
        case ANY():
            return Key(np.zeros(table.size, bool))
        case FO():
            return Key(where(order.predicate, table, not inverted))
        case SO():
            return key(degrees(order.similarity, table), inverted)
        case PREFER():
            return _pair(order, table, inverted)
        case LSPO():
            return in_priority([_compile(part, table, inverted) for part in order.parts])
        case NCO():
            return _agreement([_compile(part, table, inverted) for part in order.parts])
        case AO():
            return _attribute(order.base, order.ideal, table, inverted)
    assert isinstance(order, BASE)
    return _attribute(order, None, table, inverted)


def _agreement(parts: list[Relation]) -> Relation:
    filters = [part.values for part in parts if isinstance(part, Key) and part.values.dtype == bool]
    if len(filters) == len(parts) == 2:  # Two filters never conflict but in a tie, so they rank by how many are met.
        return Key(np.add(*filters, dtype=np.uint8))
    return parts[0] if len(parts) == 1 else Agreement(parts)


def _attribute(base: BASE, ideal: Value | None, table: Table, inverted: bool) -> Relation:
    with table.using(base.name, base.position) as column:
        if base.chain:
            return _stated(column, base.chain, ideal, inverted)
        if isinstance(column, Sets):
            return _sets(column, ideal, inverted)
        numbers = numeric(column, 'state its order from low to high, as in BASE(size, "small", "large")')
        if ideal is None:
            return key(numbers.values, inverted)
        return Agreement(list(_about(numbers.values, numbers.number(ideal), inverted)))


def _about(values: Array, ideal: float, inverted: bool) -> tuple[Key, Key]:
    fits = values.dtype.kind in "iu" and np.iinfo(values.dtype).min <= ideal <= np.iinfo(values.dtype).max
    ideal = int(ideal) if fits and ideal == int(ideal) else float(ideal)
    return key(np.minimum(values, ideal), inverted), key(np.maximum(values, ideal), not inverted)


def _stated(column: Column, chain: tuple[Scalar, ...], ideal: Value | None, inverted: bool) -> Relation:
    known = column.known
    steps = np.full(len(known), np.nan, np.float32)
    for step, literal in enumerate(chain):
        rows = column.equals(literal)
        if not np.isnan(steps[rows]).all():
            raise BadInput(f"has {spell_value(literal)} twice in its stated order")
        steps[rows] = step
    unlisted = known & np.isnan(steps)
    if ideal is None:
        only = key(steps, inverted)
        return _apart(only, only, unlisted) if unlisted.any() else only
    if ideal in chain:
        return _apart(*_about(steps, chain.index(ideal), inverted), unlisted)
    at_ideal = steps[column.equals(ideal) & ~unlisted]  # The ideal may be spelled another way than in the chain.
    return _apart(*_about(steps, at_ideal[0], inverted), unlisted) if len(at_ideal) else Key(known)


def _apart(first: Key, second: Key, rows: Mask) -> Agreement:
    """Makes some rows incomparable with all others, yet above the missing ones."""
    far = np.finfo(np.float32).max
    return Agreement([Key(np.where(rows, far, first.values)), Key(np.where(rows, -far, second.values))])


def _pair(order: PREFER, table: Table, inverted: bool) -> Relation:
    rows = table.find(order.better, order.position), table.find(order.worse, order.position)
    if None in rows or rows[0] == rows[1]:
        return Key(np.zeros(table.size, bool))
    steps = np.full(table.size, np.nan, np.float32)
    steps[rows[0]], steps[rows[1]] = 1, 0
    return _apart(key(steps, inverted), key(steps, inverted), np.isnan(steps))


def _sets(column: Sets, ideal: Value | None, inverted: bool) -> Relation:
    known, codes = column.known, column.filled
    members = int(codes.max(initial=0)) + 1
    if ideal is None and members <= _MEMBERS_AS_KEYS:
        held = [key((codes == member).any(axis=1), inverted).values & known for member in range(members)]
        return Agreement([Key(known), *map(Key, held)])
    grows, shrinks = known, np.zeros_like(known)
    if ideal is not None:
        shared, size = column.overlap(ideal)
        grows, shrinks = shared == column.sizes, shared == size
    return Priority([Key(known), Inclusion(codes, column.sizes, grows, shrinks, inverted)])
