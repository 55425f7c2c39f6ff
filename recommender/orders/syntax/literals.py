"""How names and values are written in an expression, and how a mistake in one is pointed at."""

import difflib
import json
import math
import numbers
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from ....common.errors import BadInput

Scalar = str | float
Value = Scalar | tuple[Scalar, ...]
GivenScalar = Scalar | date
Given = GivenScalar | Iterable[GivenScalar]

WORD = r"[^\W\d]\w*"
KEYWORDS = frozenset({"and", "or", "not", "in", "true", "false"})
_CONTEXT = 24


@dataclass(frozen=True)
class Position:
    """A position in the text of an expression."""

    text: str
    offset: int

    def __str__(self) -> str:
        start, end = max(self.offset - _CONTEXT, 0), self.offset + _CONTEXT
        before = ("..." if start else "") + self.text[start : self.offset]
        after = self.text[self.offset : end] + ("..." if end < len(self.text) else "")
        return f"at character {self.offset + 1}: {before}>>>{after}"


def mistake(cause: str, position: Position | None, kind: type[BadInput] = BadInput) -> BadInput:
    """An error of one printable line, which ends with the position if the tree came from text."""
    message = f"{cause} ({position})" if position else cause
    return kind("".join(character if character.isprintable() else " " for character in message))


def loosely(name: str) -> str:
    """A name without its letter case, spaces and punctuation: `Unit price` and `unit_price` are one."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()) or name


def nearest(name: str, known: Iterable[str]) -> str | None:
    by_loose = {loosely(other): other for other in known}
    close = difflib.get_close_matches(loosely(name), by_loose, n=1)
    return by_loose[close[0]] if close else None


def scalar(given: object) -> Scalar:
    """A Python value as a tree holds it. Dates become their ISO text."""
    if isinstance(given, str | bool):
        return given
    if isinstance(given, date):
        return given.isoformat()
    if isinstance(given, numbers.Integral) and abs(int(given)) < 2**63:
        return int(given)
    if isinstance(given, numbers.Number) and math.isfinite(number := float(str(given))):
        return number
    raise BadInput(f"{given!r} cannot be a value in an order: use text, a date or a finite number")


def value(given: object) -> Value:
    if isinstance(given, set | frozenset):
        return tuple(sorted(map(scalar, given), key=str))
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(map(scalar, given))
    return scalar(given)


def spell_value(held: Value) -> str:
    if isinstance(held, tuple):
        return f"[{', '.join(map(spell_value, held))}]"
    return json.dumps(held, ensure_ascii=isinstance(held, str) and not held.isprintable())


def spell_name(name: str) -> str:
    if re.fullmatch(WORD, name) and name.lower() not in KEYWORDS:
        return name
    return "`" + name.replace("`", "``") + "`"
