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
MAX_CELLS = 50_000_000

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
    ends_mid_row: bool
    """Whether the text stops, with no line break, in the only row that lacks cells: the sign of a cut-off file."""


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
    return _sheet(rows[start], rows[start + 1 :], separator, text.endswith(("\n", "\r")))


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
        return True, True, 1, True  # Nothing but this separator, or a fault in the first row.
    start = _header(rows, wanted)
    header = rows[start]
    regular = sum(len(row.cells) == len(header.cells) for row in rows[start:]) / len(rows)
    # In a single column, the bars of sets look like separators below a title.
    splits = len(header.cells) > 1 and not (start and separator == "|")
    return _names_any(header, wanted), splits, regular, separator != ","


def _names_any(row: Row, wanted: set[str]) -> bool:
    return any(cell.casefold() in wanted for cell in row.cells)


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _has_data(row: Row) -> bool:
    return any(map(_DATA.fullmatch, row.cells))


def _header(rows: list[Row], wanted: set[str]) -> int:
    """Where the header is. Titles, export details and group names above it leave some of the columns unnamed."""
    width = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
    used = {at for row in rows if len(row.cells) == width for at, cell in enumerate(row.cells) if cell}
    for position, row in enumerate(rows):
        if _names_any(row, wanted) and _filled(row) * 2 > len(used):
            return position
    possible = [at for at, row in enumerate(rows[:_MAX_PREAMBLE]) if not _is_title(row, used)]
    # A column of row names often has no heading.
    full = next((at for at in possible if all(rows[at].cells[column] for column in used - {0})), None)
    if full is not None and not _has_data(rows[full]) and any(map(_has_data, rows[full + 1 :])):
        return full
    start = possible[0] if possible else 0
    # Data is never taken for the header at the cost of a row: a header that is too short is an error to report.
    return start - 1 if start and _has_data(rows[start]) else start


def _is_title(row: Row, used: set[int]) -> bool:
    alone = _filled(row) == 1 and bool(row.cells[0])
    return len(row.cells) <= max(used) or (alone and (len(used) > 1 or row.cells[0].startswith("# ")))


def _sheet(header: Row, rows: list[Row], separator: str, ends_with_break: bool) -> Sheet:
    width = len(header.cells)
    short_rows = [row for row in rows if len(row.cells) < width]
    ends_mid_row = not ends_with_break and len(short_rows) == 1 and short_rows[0] is rows[-1]
    if width > MAX_COLUMNS:
        raise TooLarge(f"line {header.line} has {width:,} columns, and the limit is {MAX_COLUMNS:,}")
    if width * len(rows) > MAX_CELLS:  # Short rows are padded, so a small file can ask for a great many.
        raise TooLarge(f"{len(rows):,} rows of {width:,} columns are over the limit of {MAX_CELLS:,} cells")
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
    return Sheet(list(names), rows, separator, ends_mid_row)
