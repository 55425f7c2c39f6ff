"""Cutting text into words, and words into stems."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from .snowball import STEMMERS, stemmer
from .stopwords import stop_words

LONGEST_WORD = 48
"""Anything longer is an identifier or encoded data, and is never a keyword."""

_PIECE = regex.compile(
    r"""(?V1x)
      (?P<paired> \p{Han}+ | [\p{Thai}--\p{N}]+ )
    | (?P<katakana> [\p{Katakana}ー]+ )
    | (?P<filler> \p{Hiragana}+ | \p{Latin}{1,6}[nN]['’][tT]\b | https?://\S+ )
    | (?P<word> [[\p{L}\p{N}\p{M}]--[\p{Han}\p{Thai}\p{Katakana}\p{Hiragana}]]+ (?: (?<=\b[A-Za-z])(?:\+\+|\#) )? )
    | (?P<mark> [\p{P}\p{S}--[\-‐_'’]]+ )
    """
)
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200c\u200d\u2060\ufeff"))
_THAI_LETTER = regex.compile(r"\X")
_LETTER_NAMES = ("C", "R")


class Piece(NamedTuple):
    """A run of text. Punctuation has neither field, and a number or a particle has no `key`."""

    word: str
    """What to show for it."""

    key: str
    """What to look up in a stop list, and to stem."""


def pieces(text: str) -> Iterator[Piece]:
    """The words and punctuation of a text. Scripts that have no spaces are cut into overlapping pairs."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_INVISIBLE))
    for match in _PIECE.finditer(text):
        run = match[0]
        match match.lastgroup:
            case "word":
                word = run.lower()
                yield Piece(word, word if _could_be_a_subject(run) else "")
            case "paired":
                yield from (Piece(pair, pair) for pair in _pairs(_THAI_LETTER.findall(run)))
            case "katakana":  # A run of it is one borrowed word, which reads better than any of its pairs.
                yield from (Piece(run if len(run) <= LONGEST_WORD else pair, pair) for pair in _pairs(list(run)))
            case "filler":
                yield Piece(run.lower(), "")
            case _:
                yield Piece("", "")


def stems_of(word: str, language: str | None = None) -> set[str]:
    """The keywords that a typed word may be stored as, on a page in the given language or else in any."""
    if len(word) > LONGEST_WORD:
        return set()
    return set().union(*(_stems_in(word, code) for code in ([language] if language else [*STEMMERS, "zh"])))


def stem_of(key: str, language: str) -> str:
    """The stem of a piece's key, or "" if it is a stop word."""
    if not key or key in stop_words(language):
        return ""
    return stemmer(language)(key) or key


@lru_cache(maxsize=4096)
def _stems_in(word: str, language: str) -> frozenset[str]:
    return frozenset(stem_of(piece.key, language) for piece in pieces(word.upper() if len(word) == 1 else word)) - {""}


def _could_be_a_subject(word: str) -> bool:
    if len(word) == 1:
        return word in _LETTER_NAMES
    return len(word) <= LONGEST_WORD and not word.isnumeric()


def _pairs(letters: list[str]) -> list[str]:
    return [first + second for first, second in zip(letters, letters[1:], strict=False)] or letters
