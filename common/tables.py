"""Reads delimited text as people and spreadsheets save it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from .errors import BadInput, TooLarge

MAX_CELL = 1_000_000
MAX_COLUMNS = 2000

_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 200
_MAX_PREAMBLE = 30
_SEPARATOR_LINE = re.compile(r'\s*"?sep=([^\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_FENCE = re.compile(r"\A\s*```\w*(?=[\r\n])|(?<=[\r\n])```\s*\Z")
_DATA = re.compile(r"(?!(?:19|20)\d\d$)[-+$€£]?\d[-\d.,:/ TZ%]*|\w+://.*")  # Years are common as headings.


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """Distinct column names, and rows with exactly one trimmed cell for each."""

    columns: list[str]
    rows: list[Row]
    separator: str


def decode(data: bytes) -> str:
    """A saved file's text, in the encoding that a browser would find for it."""
    return html_to_unicode(None, data)[1]


def read_table(text: str, header_has: Collection[str] = ()) -> Sheet:
    """The table in `text`. A row with one of the names in `header_has`, in any letter case, is taken as its header."""
    text = _FENCE.sub("", text.removeprefix("\ufeff"))
    wanted = {name.casefold() for name in header_has}
    if declared := _SEPARATOR_LINE.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text, candidate, wanted))
    rows = list(_rows(text, separator))
    if not rows:
        raise BadInput("the file holds no table")
    start = _header(rows[:_SAMPLE_ROWS], wanted)
    return _sheet(rows[start], rows[start + 1 :], separator)


def _rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that are not empty."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from io.StringIO(text, newline="")
        ended = True

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if ended:  # The reader asks for a line past the last only from inside quotes.
                raise BadInput(f"line {line} opens a quote that is never closed")
            cells = list(map(str.strip, cells))
            if any(cells):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise TooLarge(f"line {line} has a cell of over {MAX_CELL:,} characters, or an unclosed quote") from None


def _fit(text: str, separator: str, wanted: set[str]) -> tuple[bool, bool, float, bool]:
    """How well a separator explains the first rows: it splits the header, and the rows are as wide."""
    rows: list[Row] = []
    with suppress(BadInput):  # The rows before a fault still show the separator, and reading in full names the fault.
        rows.extend(islice(_rows(text[:MAX_CELL], separator), _SAMPLE_ROWS))
    if not rows:
        return False, False, 0, False
    start = _header(rows, wanted)
    header = rows[start]
    regular = sum(len(row.cells) == len(header.cells) for row in rows[start:]) / len(rows)
    # In a single column, the commas of numbers and the bars of sets look like separators below a title.
    suspect = start > 0 and (separator == "|" or _has_data(header))
    splits = len(header.cells) > 1 and not suspect
    return _names_any(header, wanted), splits, regular, separator != ","


def _names_any(row: Row, wanted: set[str]) -> bool:
    return any(cell.casefold() in wanted for cell in row.cells)


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _has_data(row: Row) -> bool:
    return any(map(_DATA.fullmatch, row.cells))


def _header(rows: list[Row], wanted: set[str]) -> int:
    """Where the header is. Titles, export details and group names above it fill fewer cells than it does."""
    widest = max(map(_filled, rows))
    for position, row in enumerate(rows):
        if _names_any(row, wanted) and _filled(row) * 2 > widest:
            return position
    best = 0
    for position, row in enumerate(rows[:_MAX_PREAMBLE]):
        above = rows[best]
        remark = above.cells[0].startswith("# ") and not any(above.cells[1:])
        narrow = _filled(above) == 1 and len(above.cells) < len(row.cells) == len(rows[-1].cells)
        if remark or narrow or (_filled(row) > _filled(above) and not _has_data(row)):
            best = position
        if _filled(rows[best]) + 1 >= widest > 2 and _has_data(row):
            break
    return best


def _sheet(header: Row, rows: list[Row], separator: str) -> Sheet:
    width = len(header.cells)
    if width > MAX_COLUMNS:
        raise TooLarge(f"line {header.line} has {width:,} columns, and the limit is {MAX_COLUMNS:,}")
    for row in rows:
        if len(row.cells) != width:
            if any(row.cells[width:]):
                raise BadInput(
                    f"line {row.line} has more cells than the {width} of the header on line {header.line}: "
                    f"put quotes around a value that holds {separator!r}"
                )
            row.cells[:] = (row.cells + [""] * width)[:width]
    used = [at for at, name in enumerate(header.cells) if name or any(row.cells[at] for row in rows)]
    if len(used) < width:
        rows = [Row(row.line, [row.cells[at] for at in used]) for row in rows]
    names: dict[str, None] = {}
    for at in used:
        name = " ".join(header.cells[at].split()) or f"column {at + 1}"
        while name in names:
            name = f"{name} {at + 1}"
        names[name] = None
    return Sheet(list(names), rows, separator)
