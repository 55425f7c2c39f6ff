"""Cuts an expression into words, names, numbers, strings and signs."""

import json
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from .literals import KEYWORDS, WORD, Place, Scalar, mistake, scalar

_TOKEN = re.compile(
    rf"""(?P<date>\d{{4}}-\d\d-\d\d(?:T[\d:.]+(?:Z|[-+]\d\d:?\d\d)?)?)
    |(?P<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)
    |(?P<word>{WORD})
    |(?P<name>`(?:[^`]|``)*`)
    |(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”|‘[^’]*’)
    |(?P<sign>[<>=!]=|<>|[()\[\]{{}},:*<>=≤≥≠])
    |(?P<stray>\S)""",
    re.VERBOSE | re.DOTALL,
)
_SAME_SIGN = {"=": "==", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
_ESCAPES = re.compile(r"""(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+|\\'""")


class Token(NamedTuple):
    kind: str  # "value", "name", "call" (a word before a bracket), "end", or the keyword or sign itself
    value: Scalar
    place: Place


def tokens(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        found, place = match[0], Place(text, match.start())
        match match.lastgroup:
            case "date":
                yield Token("value", found, place)
            case "number":
                yield Token("value", _number(found, place), place)
            case "string":
                yield Token("value", _ESCAPES.sub(_unescape, found[1:-1]), place)
            case "name":
                yield Token("name", found[1:-1].replace("``", "`"), place)
            case "word" if found.lower() in ("true", "false"):
                yield Token("value", found.lower() == "true", place)
            case "word" if found.lower() in KEYWORDS:
                yield Token(found.lower(), found, place)
            case "word":
                yield Token("call" if text[match.end() :].lstrip().startswith("(") else "name", found, place)
            case "sign":
                yield Token(_SAME_SIGN.get(found, found), found, place)
            case _:
                raise mistake("this quote is never closed" if found in "\"'`“‘" else f"unexpected {found!r}", place)
    yield Token("end", "", Place(text, len(text)))


def _number(text: str, place: Place) -> Scalar:
    number = float(text)
    if not math.isfinite(number):
        raise mistake("this number is too large", place)
    return scalar(int(text)) if text.lstrip("+-").isdigit() and len(text) <= 20 else number


def _unescape(match: re.Match[str]) -> str:
    return "'" if match[0] == "\\'" else json.loads(f'"{match[0]}"')
