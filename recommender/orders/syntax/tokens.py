"""Cuts an expression into words, names, numbers, strings and signs."""

import json
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from .literals import KEYWORDS, WORD, Position, Scalar, mistake, scalar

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


class Lexeme(NamedTuple):
    kind: str  # "value", "name", "call" (a word before a bracket), "end", or the keyword or sign itself
    value: Scalar
    position: Position


def tokens(text: str) -> Iterator[Lexeme]:
    for match in _TOKEN.finditer(text):
        found, position = match[0], Position(text, match.start())
        match match.lastgroup:
            case "date":
                yield Lexeme("value", found, position)
            case "number":
                yield Lexeme("value", _number(found, position), position)
            case "string":
                yield Lexeme("value", _ESCAPES.sub(_unescape, found[1:-1]), position)
            case "name":
                yield Lexeme("name", found[1:-1].replace("``", "`"), position)
            case "word" if found.lower() in ("true", "false"):
                yield Lexeme("value", found.lower() == "true", position)
            case "word" if found.lower() in KEYWORDS:
                yield Lexeme(found.lower(), found, position)
            case "word":
                yield Lexeme("call" if text[match.end() :].lstrip().startswith("(") else "name", found, position)
            case "sign":
                yield Lexeme(_SAME_SIGN.get(found, found), found, position)
            case _:
                raise mistake("this quote is never closed" if found in "\"'`“‘" else f"unexpected {found!r}", position)
    yield Lexeme("end", "", Position(text, len(text)))


def _number(text: str, position: Position) -> Scalar:
    number = float(text)
    if not math.isfinite(number):
        raise mistake("this number is too large", position)
    return scalar(int(text)) if text.lstrip("+-").isdigit() and len(text) <= 20 else number


def _unescape(match: re.Match[str]) -> str:
    return "'" if match[0] == "\\'" else json.loads(f'"{match[0]}"')
