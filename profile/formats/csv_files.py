"""CSV exports and people's own tables."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from ...common.csv_reader import Sheet, read_table
from ...common.errors import BadInput, TooLarge
from . import address_list, fields, logins, papers, tables
from .records import ParsedFile, Unrecognised
from .streams import check_values

MAX_LINES = 2_000_000

_HEADER_NAMES = (*fields.ADDRESS, "web address", "page url", "doi")
_HEADER = re.compile(rf"""(?:^|[,;\t|])[ "]*(?:{"|".join(_HEADER_NAMES)})[ "]*(?=[,;\t|]|$)""", re.IGNORECASE)
_PREAMBLE = 40
_LONG_LINE = 10_000
_SEPARATOR = re.compile(r"[,;\t|]")
_FIRST_CELL = re.compile(r"[^\s,;|]*[,;\t|]")
# An address in a later cell, or one followed by a rating or by a cell of words.
_CELLS = re.compile(r"""[,;\t] ?"?https?://|^[^\s,;]+([,;\t] ?| )[1-5]($|[,;\t])|^[^\s,;]+[,;]["\w]+ """)
_NOT_A_HEADING = re.compile(r"://|@|^column \d+$|^[\d\W]+$|\d{3}|\w\.\w")
_ABOUT_RATING = re.compile(
    r"(?<![a-z])(ratings?|stars?|scores?|bewertung|sterne|[ée]valuation|valoraci[oó]n|puntuaci[oó]n|calificaci[oó]n"
    r"|valutazione|voto|avalia[cç][aã]o|beoordeling|ocena|оценка|评分|評価)(?![a-z])",
    re.IGNORECASE,
)
_SERVICES = {
    "pocket": {"timeadded"},
    "instapaper": {"selection", "folder"},
    "raindrop": {"excerpt", "created"},
    "wallabag": {"content", "mimetype", "creationdate"},
    "zotero": {"itemtype", "abstractnote"},
}
_GUARDED = re.compile(r"^'(?='*\s*[=+\-@＝＋－＠])")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")


def read(text: str) -> ParsedFile:
    """A table, or else a list of addresses."""
    check_values(text, ",;\t|")
    if max(map(text.count, "\r\n")) > MAX_LINES:
        raise TooLarge(f"A table or a list may have at most {MAX_LINES:,} lines")
    opening = [line[:_LONG_LINE] for _, line in islice(_lines(text), _PREAMBLE)]
    logins.refuse_table(opening)
    if any(_HEADER.search(line) and "://" not in line for line in opening):
        return _table(_sheet(text))
    if _mostly(bool(_SEPARATOR.search(line)) for line in opening) and (sheet := _sheet_with_addresses(text)):
        return _table(sheet)
    if _has_cells(opening) and any("://" in line for line in opening):
        raise Unrecognised("The table has no header; add a first row that names the columns, such as: url,rating")
    starts = [address_list.starts_with_address(line) for line in opening]
    if not _mostly(starts) and not any(start and "://" in line for start, line in zip(starts, opening, strict=True)):
        raise Unrecognised("The file has no url column and no web addresses")
    return address_list.read(_lines(text))


def _has_cells(lines: list[str]) -> bool:
    """Whether lines are a table's rows. In a list, a row's other cells, even a password, would join its address."""
    widths = {len(_SEPARATOR.findall(line)) if _FIRST_CELL.match(line) else 0 for line in lines}
    is_regular = len(lines) > 1 and len(widths) == 1 and max(widths) > 1
    return is_regular or _mostly(bool(_CELLS.search(line)) for line in lines)


def _mostly(answers: Iterable[bool]) -> bool:
    counts = Counter(answers)
    return counts[True] > counts[False]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold more than a spreadsheet's empty cells."""
    for number, match in enumerate(_LINE.finditer(text), 1):
        if line := match[0].strip().strip(",;\t"):
            yield number, line


def _sheet(text: str) -> Sheet:
    try:
        return read_table(text, _HEADER_NAMES)
    except BadInput as error:
        raise type(error)(f"The table cannot be read: {error}") from error


def _sheet_with_addresses(text: str) -> Sheet | None:
    """A table with a column of addresses under some other name. Its first row must read as a header."""
    with suppress(BadInput):
        sheet = read_table(text)
        has_header = len(sheet.columns) > 1 and not any(map(_NOT_A_HEADING.search, sheet.columns[1:]))
        if has_header and "://" not in sheet.columns[0] and not tables.is_address(sheet.columns[0], bare=True):
            return sheet if tables.address_field(_sample(sheet, list(map(fields.plain_name, sheet.columns)))) else None
    return None


def _sample(sheet: Sheet, names: list[str]) -> list[fields.Fields]:
    return [dict(zip(names, cells, strict=True)) for _, cells in sheet.rows[: tables.SAMPLE_ROWS]]


def _table(sheet: Sheet) -> ParsedFile:
    if sheet.ends_mid_row:
        raise BadInput(
            f"The table is cut short in line {sheet.rows[-1].line}; if it is whole, end it with a line break",
            code="file_cut_short",
        )
    names = list(map(fields.plain_name, sheet.columns))
    service = next((service for service, signs in _SERVICES.items() if signs <= set(names)), "csv")
    address = tables.address_field(_sample(sheet, names)) or next(filter(names.__contains__, fields.ADDRESS), None)
    if set(names).isdisjoint(fields.RATING):
        _name_rating_column(sheet, names, is_guess=bool(address and not tables.is_named(address)))
    rows = _rows(sheet, names)
    if "doi" in names:
        return ParsedFile(service, papers.from_table(rows, prefer_doi=service == "zotero"))
    if not address:
        raise Unrecognised("The table has no url column")
    return tables.read(service, rows, _sample(sheet, names), address, day_first=service == "wallabag" or None)


def _rows(sheet: Sheet, names: list[str]) -> Iterator[tuple[int, fields.Fields]]:
    """A table of ratings may be Likelier's own, which guards a title that a spreadsheet would run as a formula."""
    may_be_guarded = "title" in names and not set(names).isdisjoint(fields.RATING)
    for line, cells in sheet.rows:
        row = dict(zip(names, cells, strict=True))
        if may_be_guarded:
            row["title"] = _GUARDED.sub("", row["title"])
        yield line, row


def _name_rating_column(sheet: Sheet, names: list[str], *, is_guess: bool) -> None:
    """Find one such as `Rating (1-5)` or `Score`. Were it ignored, each dislike would become a like."""
    for column, heading in enumerate(sheet.columns):
        is_named = _ABOUT_RATING.search(heading)
        cells = [row.cells[column] for row in sheet.rows if row.cells[column]] if is_named or is_guess else []
        if not _mostly(map(_is_rating, cells)):
            continue
        if is_named:
            names[column] = fields.RATING[0]
            return
        if cells != [str(number) for number, _ in enumerate(cells, 1)] and set(cells) != {"1"} and column:
            raise Unrecognised(f"The column {heading!r} may hold ratings; name it rating, or name the addresses url")


def _is_rating(cell: str) -> bool:
    try:
        return bool(fields.stars_in(cell))
    except BadInput:
        return False
