"""Every row's similarity, as an array in which NaN is missing."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np

from ....common.errors import BadInput
from ..syntax.literals import Value
from ..syntax.tree import LIKE, SIM, WEIGHTED, Similarity
from ..tables.columns import Array, Column, Labels, Numbers, Sets
from ..tables.table import Table


def degrees(similarity: Similarity, table: Table) -> Array:
    match similarity:
        case LIKE():
            return table.like(similarity.id, similarity.position)
        case WEIGHTED():
            return mean([degrees(part, table) for part in similarity.parts], similarity.weights)
    assert isinstance(similarity, SIM)
    with table.using(similarity.name, similarity.position) as column:
        if similarity.table is not None:
            found = np.zeros(table.size)
            for literal, degree in similarity.table:
                found[column.equals(literal)] = degree
        elif similarity.function is not None:
            found = _applied(similarity.function, column)
        elif similarity.ideal is not None:
            found = _closeness(column, similarity.ideal)
        else:
            return numeric(column, 'give each value its similarity, as in SO(season, {"Aug": 1, "Jul": 0.8})').values
        return np.where(column.known, found, np.nan)


def numeric(column: Column, advice: str) -> Numbers:
    """The column, if it has the order of numbers."""
    if isinstance(column, Numbers):
        return column
    if isinstance(column, Labels) and column.flaw:
        raise BadInput(f"cannot be ordered, because {column.flaw}")
    raise BadInput(f"holds {'text' if isinstance(column, Labels) else 'sets'}, not numbers: {advice}")


def mean(parts: list[Array], weights: tuple[float, ...]) -> Array:
    """A missing part counts as 0. Rounding keeps 0.1 + 0.2 level with 0.3, so that equal means share a layer."""
    shares = np.array(weights, float) / max(weights)
    total = sum(share * np.nan_to_num(part.astype(float)) for share, part in zip(shares, parts, strict=True))
    return np.round(total / shares.sum(), 12)


def likeness(column: Column, row: int) -> Array:
    """Each row's similarity to one row, by the measures that `SIM` uses for an ideal value."""
    if not column.known[row]:
        return np.zeros(len(column.known))
    match column:
        case Numbers():
            return _nearness(column.values, float(column.values[row]))
        case Labels():
            return column.codes == column.codes[row]
        case Sets():
            members = column.codes[row][column.codes[row] != column.pad]
            return _jaccard(column, np.isin(column.codes, members).sum(axis=1), len(members))


def _closeness(column: Column, ideal: Value) -> Array:
    match column:
        case Numbers():
            return _nearness(column.values, column.number(ideal))
        case Labels():
            return column.equals(ideal)
        case Sets():
            return _jaccard(column, *column.overlap(ideal))


def _nearness(values: Array, ideal: float) -> Array:
    """1 at the ideal, falling to 0 at a distance of the column's whole range."""
    if not np.isfinite(ideal):
        return values == ideal
    finite = values[np.isfinite(values)].astype(float)
    span = finite.max(initial=ideal) - finite.min(initial=ideal)
    return np.round(np.maximum(1 - np.abs(values.astype(float) - ideal) / (span or 1), 0), 12)


def _jaccard(column: Sets, shared: Array, size: int) -> Array:
    union = column.sizes + size - shared
    return np.where(union > 0, shared / np.maximum(union, 1), column.known)


def _applied(function: Callable[[Any], float], column: Column) -> Array:
    """Calls the function once for each distinct value."""
    known, found = column.known, np.zeros(len(column.known))
    held = column.values if isinstance(column, Numbers) else column.codes
    distinct, which = np.unique(held[known], axis=0, return_inverse=True)
    found[known] = np.array([function(_plain(column, item)) for item in distinct.tolist()], float)[which.ravel()]
    return found


def _plain(column: Column, held: Any) -> object:
    match column:
        case Numbers():
            return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=held) if column.dates else held
        case Labels():
            return column.names[held]
        case Sets():
            return frozenset(column.names[code] if column.names else code for code in held if code != column.pad)
