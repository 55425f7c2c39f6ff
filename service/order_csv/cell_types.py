"""Reads a column of cells as numbers or dates, as spreadsheets and locales spell them.

A spelling is judged over the whole column: one 31/01/2025 settles 01/02/2025, and one 1,5 settles 1,234.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from ...common.dates import parse_date
from ...recommender.orders.tables.columns import seconds

Reader = Callable[[str], float | None]

_NO_VALUE = re.compile(r"|[-–—?.]|n/?a|n\.a\.|nan|null|none|#[a-z/0]+[!?]?", re.IGNORECASE)
_PLAIN = re.compile(r"-?[0-9]{1,18}(\.[0-9]+)?")
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪]|(?:USD|EUR|GBP|CHF|JPY|kr\.?) ?)"
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+]?)(?P<currency>{_CURRENCY})? ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’ ]*[0-9])?)(?:[.,]-?)?(?P<power>[eE][-+]?[0-9]{1,3})?(?P<last_sign>-?)"
    rf" ?(?P<unit>{_CURRENCY}|%|°?[^\W\d_][\w/]{{0,9}})?(?(open)\))"
)
_ACCOUNTING_ZERO = re.compile(rf"{_CURRENCY} *-|- *{_CURRENCY}")
_ACCOUNTING_DEBT = re.compile(rf"({_CURRENCY}) *\((.*)")
_GROUPED = r"(?:[1-9][0-9]{{0,2}}(?:[{0}'’ ][0-9]{{2,3}})*[{0}'’ ][0-9]{{3}}|[0-9]*)(?:[{1}][0-9]+)?"
_DIGITS = {".": re.compile(_GROUPED.format(",", ".")), ",": re.compile(_GROUPED.format(".", ","))}
_WORDS = {"true": 1, "false": 0, "inf": math.inf, "infinity": math.inf, "-inf": -math.inf, "-infinity": -math.inf}

_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_YEAR_FIRST = re.compile(r"([0-9]{4})([-/.])([0-9]{1,2})\2([0-9]{1,2})((?:,? .*)?)")
_YEAR_LAST = re.compile(r"([0-9]{1,2})([-/]|\. ?)([0-9]{1,2})\2([0-9]{4}|[0-9]{2})((?:,? .*)?)")
_MONTH_NAME = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.*[0-9]{2}", re.IGNORECASE)
_CENTURY_TURNS = 69  # As POSIX reads a year of two digits.


def is_blank(cell: str) -> bool:
    """Whether a cell among numbers or dates stands for no value: empty, n/a, #DIV/0! and the like."""
    return _NO_VALUE.fullmatch(cell) is not None


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).replace("−", "-")


def _amount(cell: str) -> re.Match[str] | None:
    """The Accounting format of spreadsheets writes zero as `$ -` or `- €`, and minus five as `$ (5.00)`."""
    cell = _tidy(cell)
    if _ACCOUNTING_ZERO.fullmatch(cell):
        return _AMOUNT.fullmatch(re.sub(" *- *", "0", cell))
    if debt := _ACCOUNTING_DEBT.fullmatch(cell):
        cell = f"({debt[1]}{debt[2]}"
    return _AMOUNT.fullmatch(cell)


def number(cell: str, point: str) -> float | None:
    """The cell's number, without its unit, where `point` is the decimal mark."""
    if (plain := _PLAIN.fullmatch(cell)) and (point == "." or not plain[1]):
        return float(cell) if plain[1] else int(cell)
    amount = _amount(cell)
    if not amount or not _DIGITS[point].fullmatch(amount["digits"]):
        return _WORDS.get(cell.lower())
    digits = re.sub(f"[^0-9{point}]", "", amount["digits"]).replace(point, ".")
    negative = amount["open"] or "-" in amount["sign"] + amount["late_sign"] + amount["last_sign"]
    return float(("-" if negative else "") + digits + (amount["power"] or ""))


def plain_kind(cells: list[str]) -> type[int] | type[float] | None:
    """What reads every cell that is not empty, if a program wrote them and no point can be a thousands separator."""
    filled = list(filter(None, cells))
    if not all(map(_PLAIN.fullmatch, filled)):
        return None
    if any(number(cell, ",") is None for cell in filled if "." in cell):
        return float
    return None if any("." in cell for cell in filled) else int


def unit(cell: str) -> str:
    """What stands beside the number, in the singular."""
    if _PLAIN.fullmatch(cell) or not (amount := _amount(cell)):
        return ""
    written = ((amount["currency"] or "") + (amount["unit"] or "")).strip()
    return written.removesuffix("s") if len(written) > 2 else written


def date(cell: str, day_first: bool) -> float | None:
    """The cell's instant in seconds. Dotted dates have the day first everywhere."""
    cell = _tidy(cell)
    if match := _YEAR_FIRST.fullmatch(cell):
        year, _, month, day, clock = match.groups()
    elif match := _YEAR_LAST.fullmatch(cell):
        month, mark, day, year, clock = match.groups()
        if mark[0] == "." and len(year) == 2 and len(day + month) < 4:
            return None  # More likely a version, such as 1.2.10.
        if day_first or mark[0] == ".":
            day, month = month, day
        if len(year) == 2:
            year = ("19" if int(year) >= _CENTURY_TURNS else "20") + year
    else:
        return _instant(cell) if _ISO.match(cell) else parse_date(cell) if _MONTH_NAME.search(cell[:100]) else None
    midnight = f"{year}-{month:0>2}-{day:0>2}"
    return None if _instant(midnight, strict=True) is None else _instant(midnight + clock.lstrip(","))


def _instant(text: str, strict: bool = False) -> float | None:
    try:
        return seconds(datetime.fromisoformat(text))
    except ValueError:
        return None if strict or " " not in text else parse_date(text)


class ColumnParse(NamedTuple):
    """One way to read a column: the values up to the first cell that it cannot read, and that cell."""

    read: Reader
    values: dict[str, float]
    stuck: str | None


def attempt(read: Reader, cells: Iterable[str]) -> ColumnParse:
    values: dict[str, float] = {}
    for cell in cells:
        value = read(cell)
        if value is not None:
            values[cell] = value
        elif not is_blank(cell):
            return ColumnParse(read, values, cell)
    return ColumnParse(read, values, None)


def decimal_marks(cells: Collection[str]) -> set[str]:
    """The decimal marks that some of these cells can only be read with."""
    readable = ({point for point in _DIGITS if number(cell, point) is not None} for cell in cells)
    return {points.pop() for points in readable if len(points) == 1}
