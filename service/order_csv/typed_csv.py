"""Any CSV file as a table that can be ordered."""

import math
import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property, partial
from itertools import islice
from typing import BinaryIO

import numpy as np

from ...common.csv_reader import Row, Sheet, decode, read_table
from ...common.dates import iso, moment
from ...common.errors import BadInput, TooLarge
from ...recommender.orders import Column, Labels, Numbers, Sets
from ...recommender.orders.syntax.literals import loosely, spell_name, spell_value
from ...recommender.orders.tables.records import with_ids
from . import cell_types

MAX_BYTES = 100_000_000

_SAMPLE = 200
_NUMBER_WAYS: list[cell_types.Reader] = [partial(cell_types.number, point=point) for point in ".,"]
_DATE_WAYS: list[cell_types.Reader] = [partial(cell_types.date, day_first=day_first) for day_first in (True, False)]
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SCALES = frozenset({"%", "k", "K", "m", "M", "mn", "B", "bn", "million", "billion"})
"""Beside these a bare number is on another scale. Beside any other unit, it is taken to have that unit."""
_TOTALS = frozenset({"total", "totals", "grandtotal", "sum", "summe", "gesamt", "totaal", "totale", "suma"})


class Ambiguous(BadInput):
    """A column that reads in two ways. It is refused only if the order looks at it."""


class TypedCsv:
    """A sheet's rows, and a `table` of them in which each column has the type that all its cells share.

    PREFER, LIKE and CLOSER name rows by the column `id`, or else by the first.
    """

    def __init__(self, sheet: Sheet) -> None:
        self.columns = sheet.columns
        self.rows = sheet.rows
        self._separator = sheet.separator
        self._typed = cache(self._numbers_or_flaw)
        self.totals = _totals_in(self.rows)
        if self.totals:
            self.rows = [row for row in self.rows if row is not self.totals]
        self.id = next((at for at, name in enumerate(self.columns) if loosely(name) == "id"), 0)
        makers = {name: partial(self._column, at) for at, name in enumerate(self.columns)}
        self.table = with_ids(len(self.rows), makers, self.columns[self.id])

    @classmethod
    def read(cls, file: BinaryIO) -> "TypedCsv":
        data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise TooLarge(f"the file is over the limit of {MAX_BYTES:,} bytes")
        if data.startswith(_WORKBOOKS):
            raise BadInput("the file is a workbook or an archive: save the sheet as CSV")
        return cls(read_table(decode(data)))

    def records(self, rows: Sequence[int]) -> list[dict[str, object]]:
        """Rows as JSON holds them: numbers as numbers, dates in ISO 8601, None for no value, the rest as written."""
        columns = [self._shown(at, rows) for at in range(len(self.columns))]
        return [dict(zip(self.columns, values, strict=True)) for values in zip(*columns, strict=True)]

    def _shown(self, at: int, rows: Sequence[int]) -> list[object]:
        texts = [self.rows[row].cells[at] for row in rows]
        try:
            column = self._typed(at)
        except Ambiguous:
            column = None
        if not isinstance(column, Numbers):
            return [text or None for text in texts]
        show = _shown_date if column.dates else _shown_number
        values = column.values[list(rows)].tolist()
        return [None if math.isnan(value) else show(value, text) for value, text in zip(values, texts, strict=True)]

    def _column(self, at: int) -> Column:
        if isinstance(typed := self._typed(at), Numbers):
            return typed
        texts = [row.cells[at] for row in self.rows]
        if any("|" in text for text in texts):
            members = cache(_members)
            return Sets.of([members(text) if text else None for text in texts], _members)
        return Labels.of((text or None for text in texts), cache(_fold), flaw=typed)

    def _numbers_or_flaw(self, at: int) -> Numbers | str:
        """The column as numbers or dates; else the cell that stands in the way, or "" if it is plainly text."""
        texts = [row.cells[at] for row in self.rows]
        if kind := cell_types.plain_kind(texts):
            return Numbers(np.array([kind(text) if text else math.nan for text in texts]), read=_NUMBER_WAYS[0])
        distinct, flaw = dict.fromkeys(texts), ""
        for dates, ways in ((False, _NUMBER_WAYS), (True, _DATE_WAYS)):
            if not _mostly(ways, distinct):
                continue
            parsed = self._parse(at, ways, distinct, dates)
            if parsed.stuck is not None:
                flaw = f"{self._cite(at, parsed.stuck)}, which is not a {'date' if dates else 'number'} like the rest"
            elif dates or not (flaw := self._mixed_units(at, parsed)):
                values = np.array([parsed.values.get(text, math.nan) for text in texts])
                return Numbers(values, dates) if dates else Numbers(values, read=parsed.read)
        return flaw

    def _parse(
        self, at: int, ways: list[cell_types.Reader], distinct: dict[str, None], dates: bool
    ) -> cell_types.ColumnParse:
        usual, other = (cell_types.attempt(way, distinct) for way in ways)
        if usual.stuck is not None or other.stuck is not None:
            return max(usual, other, key=lambda parsed: (parsed.stuck is None, len(parsed.values)))
        doubtful = next((text for text, value in usual.values.items() if value != other.values[text]), None)
        if doubtful is None:
            return usual
        if not dates and self._decimal_mark:
            return usual if self._decimal_mark == "." else other
        choice = (
            "could have the day or the month first: write the dates like 2025-01-31"
            if dates
            else "could have a decimal mark or a thousands separator: save the numbers without thousands separators, "
            "or with other than three decimals"
        )
        raise Ambiguous(f"in the column {spell_name(self.columns[at])}, {self._cite(at, doubtful)}, which {choice}")

    @cached_property
    def _decimal_mark(self) -> str | None:
        """What the rest of the file uses. Where commas separate the cells, they are seldom the decimal mark."""
        marks = cell_types.decimal_marks({text for row in self.rows[:_SAMPLE] for text in row.cells})
        return marks.pop() if len(marks) == 1 else "." if self._separator == "," else None

    def _mixed_units(self, at: int, parsed: cell_types.ColumnParse) -> str:
        examples = {cell_types.unit(text): text for text in reversed(parsed.values)}
        if _SCALES.isdisjoint(examples):
            examples.pop("", None)
        if len(examples) < 2:
            return ""
        return " and ".join(self._cite(at, text) for text in islice(examples.values(), 2)) + ", in different units"

    def _cite(self, at: int, text: str) -> str:
        line = next(row.line for row in self.rows if row.cells[at] == text)
        return f"line {line} has {spell_value(text[:60])}"


def _totals_in(rows: list[Row]) -> Row | None:
    """The last row before any notes, if it is called a total and holds a sum, or has no name and holds only sums."""
    end = next((at for at in reversed(range(len(rows))) if any(rows[at].cells[1:])), 0)
    if end < 2:
        return None
    last, above = rows[end], rows[:end]
    sums = (_is_sum(text, above, at) for at, text in enumerate(last.cells) if text)
    if any(loosely(text) in _TOTALS for text in last.cells):
        return last if any(sums) else None
    nameless = end > 2 and not last.cells[0] and all(row.cells[0] for row in above)
    return last if nameless and all(sums) else None


def _is_sum(text: str, rows: list[Row], at: int) -> bool:
    return any(
        math.isclose(total, sum(cell_types.number(row.cells[at], point) or 0 for row in rows), rel_tol=1e-3)
        for point in ".,"
        if (total := cell_types.number(text, point))
    )


def _mostly(ways: list[cell_types.Reader], distinct: dict[str, None]) -> bool:
    some = list(islice((text for text in distinct if not cell_types.is_blank(text)), _SAMPLE))
    return 2 * sum(any(way(text) is not None for way in ways) for text in some) >= len(some) > 0


def _fold(text: str) -> str:
    """Text is matched without regard to letter case, spacing, or how an accent or apostrophe is encoded."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def _members(text: str) -> list[str]:
    return [member for member in dict.fromkeys(map(_fold, text.split("|"))) if member]


def _shown_number(value: float, text: str) -> object:
    """A cell stays as written if a number would lose some of it: 007, 12 kg, an id of twenty digits."""
    if text.lower() in ("true", "false"):
        return bool(value)
    inexact = isinstance(value, float) and abs(value) >= 2**53
    if inexact or (text[0] == "0" and text[1:2].isdigit()) or any(map(str.isalpha, cell_types.unit(text))):
        return text
    return int(value) if value == int(value) else value


def _shown_date(value: float, text: str) -> str:
    try:
        when = moment(value)
    except OverflowError:
        return text
    return str(iso(when)) if ":" in text else when.date().isoformat()
