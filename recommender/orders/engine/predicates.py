"""Which rows meet a predicate. As in SQL, a missing value makes a comparison neither true nor false."""

import operator

import numpy as np

from ....common.errors import BadInput
from ..syntax.tree import CLOSER, IMPLIES, And, Compare, Has, Not, Or, Predicate
from ..tables.columns import Column, Mask, Numbers
from ..tables.table import Table
from .similarities import degrees, numeric

_INEQUALITIES = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def where(predicate: Predicate, table: Table, truth: bool = True) -> Mask:
    """The rows of which the predicate is known to be true or, if `truth` is False, known to be false."""
    match predicate:
        case Not():
            return where(predicate.of, table, not truth)
        case IMPLIES():
            return where(Or((Not(predicate.given), predicate.then)), table, truth)
        case And() | Or():
            combine = np.logical_and if isinstance(predicate, And) == truth else np.logical_or
            return combine.reduce([where(part, table, truth) for part in predicate.parts])
        case CLOSER():
            to, than = degrees(predicate.to, table), degrees(predicate.than, table)
            return to > than if truth else to <= than
    assert isinstance(predicate, Compare | Has)
    with table.using(predicate.name, predicate.position) as column:
        met = _compared(predicate, column) if isinstance(predicate, Compare) else _having(predicate, column)
        return met if truth else column.known & ~met


def _compared(comparison: Compare, column: Column) -> Mask:
    if comparison.op == "==":
        return column.equals(comparison.value)
    if comparison.op == "!=":
        return column.known & ~column.equals(comparison.value)
    if comparison.op == "in":
        met = np.zeros_like(column.known)
        for choice in comparison.value if isinstance(comparison.value, tuple) else (comparison.value,):
            met |= column.equals(choice)
        return met
    numbers = numeric(column, "compare it with ==, != or in")
    return _INEQUALITIES[comparison.op](numbers.values, numbers.number(comparison.value))


def _having(has: Has, column: Column) -> Mask:
    """A column of single values counts as sets of one, since a file may have no row with two members."""
    if not isinstance(column, Numbers):
        return column.has(has.member)
    if column.dates:
        raise BadInput("holds dates, not sets")
    return column.equals(has.member)
