"""Whether 11/02/2024 is in February or in November, as told by the other dates in the same file."""

import re
from collections.abc import Iterable, Iterator, Set
from typing import Any, TypeVar

from ...common.errors import BadInput

MAX_ROWS_HELD = 100_000
"""How many rows may wait for a date that shows the order."""

_NUMERIC = re.compile(r"\s*([0-9]{1,2})([/-])([0-9]{1,2})\2((?:[0-9]{2}){1,2}(?![0-9]).{0,40})")

Row = TypeVar("Row", bound=tuple[int, Any])


def month_first(rows: Iterable[Row], names: Set[str], day_first: bool | None = None) -> Iterator[Row]:
    """The numbered rows, with the dates in their named fields put month first. Raises if the order cannot be told."""
    orders = set() if day_first is None else {day_first}
    ambiguous: tuple[int, str] | None = None
    held: list[tuple[Row, dict[str, re.Match[str]]]] = []
    for row in rows:
        dates = _numeric_dates(row[1], names)
        for date in dates.values():
            first, second = int(date[1]), int(date[3])
            if (first > 12) != (second > 12):
                orders.add(first > 12)
            elif first != second and first <= 12:
                ambiguous = ambiguous or (row[0], date[0].strip())
        held.append((row, dates))
        if ambiguous and (len(orders) > 1 or len(held) > MAX_ROWS_HELD):
            break
        if orders or not ambiguous:
            yield from (_swapped(*one) if orders == {True} else one[0] for one in held)
            held.clear()
    if ambiguous and held:
        raise BadInput(
            f"The date {ambiguous[1]!r} in row {ambiguous[0]} may have its day or its month first, and the file's "
            "other dates do not settle it; write dates like 2024-02-11",
            code="ambiguous_date",
        )


def _numeric_dates(fields: object, names: Set[str]) -> dict[str, re.Match[str]]:
    if not isinstance(fields, dict):
        return {}
    texts = ((name, fields[name]) for name in names & fields.keys() if isinstance(fields[name], str))
    return {name: date for name, text in texts if (date := _NUMERIC.fullmatch(text))}


def _swapped(row: Row, dates: dict[str, re.Match[str]]) -> Row:
    for name, date in dates.items():
        row[1][name] = date.expand(r"\3/\1/\4")
    return row
