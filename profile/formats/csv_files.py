"""CSV exports and people's own lists."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from ...common.addresses import as_typed
from ...common.csv_reader import Sheet, read_table
from ...common.errors import BadInput, TooLarge
from . import fields, logins
from .records import ImportedPage, ParsedFile, Unrecognised
from .streams import check_values

MAX_LINES = 2_000_000

_HEADER_NAMES = (*fields.ADDRESS, "web address", "page url")
_HEADER = re.compile(rf"""(?:^|[,;\t|])[ "]*(?:{"|".join(_HEADER_NAMES)})[ "]*(?=[,;\t|]|$)""", re.IGNORECASE)
_PREAMBLE = 40
_LONG_LINE = 10_000
# An address in a later cell, or one followed by a rating or by a cell of words.
_CELLS = re.compile(r"""[,;\t] ?"?https?://|^[^\s,;]+([,;\t] ?| )[1-5]($|[,;\t])|^[^\s,;]+[,;]["\w]+ """)
_ABOUT_RATING = re.compile(r"(?<![a-z])(ratings?|stars?|scores?)(?![a-z])", re.IGNORECASE)
_SERVICES = {"pocket": {"timeadded"}, "instapaper": {"selection", "folder"}, "raindrop": {"excerpt", "created"}}

_GUARDED = re.compile(r"^'(?='*\s*[=+\-@＝＋－＠])")
_BULLET = re.compile(r"^([-*•]|\d+[.)])\s+")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")


def read(text: str) -> ParsedFile:
    check_values(text, ",;\t|")
    if max(map(text.count, "\r\n")) > MAX_LINES:
        raise TooLarge(f"A table or a list may have at most {MAX_LINES:,} lines")
    opening = [line[:_LONG_LINE] for _, line in islice(_lines(text), _PREAMBLE)]
    logins.refuse_table(opening)
    if any(_HEADER.search(line) and "://" not in line for line in opening):
        return _table(_sheet(text))
    if not any("://" in line for line in opening) and not _mostly(map(_has_address, opening)):
        raise Unrecognised("The file has no url column and no web addresses")
    if _mostly(bool(_CELLS.search(line)) for line in opening):
        raise BadInput("The table has no url column; add a first row that names the columns, such as: url,rating")
    return ParsedFile("list", fields.each(((n, line) for n, line in _lines(text) if not line.startswith("#")), _listed))


def _mostly(answers: Iterable[bool]) -> bool:
    counts = Counter(answers)
    return counts[True] > counts[False]


def _sheet(text: str) -> Sheet:
    try:
        return read_table(text, _HEADER_NAMES)
    except BadInput as error:
        raise type(error)(f"The table cannot be read: {error}") from error


def _table(sheet: Sheet) -> ParsedFile:
    if sheet.ends_mid_row:
        raise BadInput(
            f"The table is cut short in line {sheet.rows[-1].line}; if it is whole, end it with a line break",
            code="file_cut_short",
        )
    names = [fields.plain_name(name) for name in sheet.columns]
    if set(names).isdisjoint(fields.ADDRESS):
        raise Unrecognised("The table has no url column")
    service = next((service for service, signs in _SERVICES.items() if signs <= set(names)), "csv")
    if set(names).isdisjoint(fields.RATING) and (column := _rating_column(sheet)) is not None:
        names[column] = fields.RATING[0]
    rated = not set(names).isdisjoint(fields.RATING)

    def read_row(row: int, cells: list[str]) -> ImportedPage:
        named = dict(zip(names, cells, strict=True))
        if rated and "title" in named:
            named["title"] = _GUARDED.sub("", named["title"])
        return fields.link(row, named)

    return ParsedFile(service, fields.each(sheet.rows, read_row))


def _rating_column(sheet: Sheet) -> int | None:
    """One such as `Rating (1-5)` or `Score`, if it holds ratings. Were it ignored, each dislike would become a like."""
    for column, name in enumerate(sheet.columns):
        if _ABOUT_RATING.search(name) and _mostly(
            _is_rating(cells[column]) for _, cells in sheet.rows if cells[column]
        ):
            return column
    return None


def _is_rating(cell: str) -> bool:
    try:
        return bool(fields.stars_in(cell))
    except BadInput:
        return False


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold more than a spreadsheet's empty cells."""
    for number, match in enumerate(_LINE.finditer(text), 1):
        if line := match[0].strip().strip(",;\t"):
            yield number, line


def _split(line: str) -> dict[str, str]:
    """An address, and the title that may follow it."""
    line = _BULLET.sub("", line)
    title, bracket, address = line.rpartition("](")
    if bracket and line.startswith("[") and line.endswith(")"):
        return {"url": address[:-1], "title": title[1:]}
    address, *rest = line.split(maxsplit=1) or [""]
    return {"url": address.strip('"<>'), "title": "".join(rest).lstrip("|-–— ")}


def _has_address(line: str) -> bool:
    try:
        return bool(as_typed(_split(line)["url"]))
    except BadInput:
        return False


def _listed(row: int, line: str) -> ImportedPage:
    return fields.link(row, _split(line) if " " not in line or _has_address(line) else {"url": line})
