"""Tables of plain Python records."""

import numbers
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ....common.errors import BadInput
from ..engine.similarities import likeness, mean
from ..syntax.literals import mistake, spell_value
from .columns import Array, Column, Labels, Numbers, Sets, label, seconds
from .table import Table

R = TypeVar("R")


def from_records(
    records: Iterable[R],
    *,
    computed: Mapping[str, Callable[[R], object]] | None = None,
    similarity: Callable[[R, R], float] | None = None,
    id: str = "id",
) -> Table:
    """A table of dicts or objects, whose values are numbers, dates, text, collections or None.

    `computed` adds virtual attributes. PREFER, LIKE and CLOSER name records by the attribute `id`; the last two use
    `similarity(record, other)`, or else the mean similarity of the other attributes.
    """
    listed = list(records)
    getters: dict[str, Callable[[R], object]] = {name: partial(_get, name=name) for name in _names(listed)}
    getters.update(computed or {})

    def column(name: str) -> Column:
        return _column(name, [getters[name](record) for record in listed])

    def measured(row: int) -> Array:
        assert similarity
        return np.array([similarity(record, listed[row]) for record in listed], float)

    columns = {name: partial(column, name) for name in getters}
    return with_ids(len(listed), columns, id, measured if similarity else None)


def with_ids(
    size: int, columns: Mapping[str, Callable[[], Column]], id: str, like_row: Callable[[int], Array] | None = None
) -> Table:
    """A table whose records are named by their value in one of its columns."""

    def find(record: str) -> int:
        with table.using(id, None) as column:
            rows = np.flatnonzero(column.equals(record))
        if len(rows) != 1:
            raise mistake(f"{len(rows) or 'no'} rows have the {id} {spell_value(record)}, and one must", None)
        return int(rows[0])

    def overall(row: int) -> Array:
        names = [name for name in columns if [name] != table.matches(id)] or [id]
        return mean([likeness(table.column(name), row) for name in names], (1,) * len(names))

    table = Table(size, columns, find=find, like=lambda record: (like_row or overall)(find(record)))
    return table


def _names(records: list[Any]) -> list[str]:
    names: dict[str, None] = {}
    for kind, record in {type(record): record for record in records}.items():
        if not issubclass(kind, Mapping):
            public = [name for name in dir(record) if not name.startswith("_")]
            names.update(dict.fromkeys(name for name in public if not callable(getattr(kind, name, None))))
    for record in records:
        if isinstance(record, Mapping):
            names.update(dict.fromkeys(name for name in record if isinstance(name, str)))
    return list(names)


def _get(record: Any, name: str) -> object:
    return record.get(name) if isinstance(record, Mapping) else getattr(record, name, None)


def _column(name: str, values: list[Any]) -> Column:
    values = [None if isinstance(value, float) and value != value else value for value in values]
    kinds = {type(value) for value in values} - {type(None)}
    if all(issubclass(kind, numbers.Number | np.bool_) for kind in kinds):
        whole = all(isinstance(value, numbers.Integral) and abs(int(value)) < 2**63 for value in values)
        return Numbers(np.array(values, np.int64 if whole else float))
    if all(issubclass(kind, date) for kind in kinds):
        return Numbers(np.array([value and seconds(value) for value in values], float), dates=True)
    collections = [issubclass(kind, Collection) and not issubclass(kind, str) for kind in kinds]
    if all(collections):
        return Sets.of([None if value is None else list(map(label, value)) for value in values], lambda text: [text])
    if any(collections):
        raise BadInput(f"the attribute {name!r} mixes collections with single values")
    return Labels.of(None if value is None else label(value) for value in values)
