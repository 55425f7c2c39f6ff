"""Cutting text into words, and words into stems."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, repeat
from operator import add

import regex

from .scripts import NOT_LATIN
from .stemmers import STEMMED, stemmer
from .stopwords import stop_word_test

LONGEST_WORD = 48
"""Anything longer is an identifier or encoded data, and is never a keyword."""

Piece = tuple[str, str]
"""A word as it is shown, and as it is stemmed. A number or a particle has only the first, and punctuation neither."""

BREAK: Piece = ("", "")
_PIECE = regex.compile(
    r"""(?V1x)
      (?P<filler> \p{Hiragana}+ | [A-Za-z]{1,6}[nN]['’][tT]\b | https?://[!-~]+
                | \p{Han}[\p{Hiragana}--[はがをのにともでや]] )  # One kanji and an inflection: a common verb.
    | (?P<word> [A-Za-z](?:\+\+|\#(?!\w)) | [[\p{L}\p{N}\p{M}]--[\p{Han}\p{Thai}\p{Katakana}\p{Hiragana}ー]]+ )
    | (?P<paired> \p{Han}+ | [\p{Thai}--\p{N}]+ )
    | (?P<katakana> [\p{Katakana}ー]+ )
    | (?P<mark> [[\p{P}\p{S}]--[\-‐_'’]]+ )
    """
)
_LETTER = regex.compile(r"\X")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200c\u200d\u2060\ufeff"))
# Normalising would turn "Java™" into "JavaTM", and takes quadratic time on a pile of accents.
_NOT_SPELLING = regex.compile(r"™|[\p{M}\uff9e\uff9f]{16,}")
_NOT_ALPHABETIC = re.compile("[\u0e00-\U0010ffff]")  # From Thai, the first script without spaces.
_LETTER_NAMES = ("C", "R")


def pieces(text: str) -> list[Piece]:
    """The words and punctuation of a text. Scripts that have no spaces are cut into overlapping pairs."""
    if not text.isascii():
        text = _normalised(text)
    found: list[Piece] = []
    for match in _PIECE.finditer(text):
        run = match[0]
        match match.lastgroup:
            case "word":
                is_a_part = len(run) == 1 and text[match.end() : match.end() + 1] in ("&", "-", ":")  # R&D, C:\
                found.append((run.lower(), "") if is_a_part else _as_word(run))
            case "paired":
                found += _pairs(run)
            case "katakana":  # A run of it is one loanword, whose last vowel may be written long or short.
                found.append((run, run.rstrip("ー") if 1 < len(run) <= LONGEST_WORD else ""))
            case "filler":
                found.append((run.lower(), ""))
            case _:
                found.append(BREAK)
    return found


def stem_of(word: str, language: str) -> str:
    """The stem of a lower-case word, or "" if it is a stop word."""
    if not word or stop_word_test(language)(word):
        return ""
    return stemmer("en" if is_borrowed(word, language) else language)(word) or word


def is_borrowed(word: str, language: str) -> bool:
    """Whether it is in Latin letters on a page in another script, and so is stemmed as English."""
    return language in NOT_LATIN and word.isascii()


def is_plain_word(text: str) -> bool:
    """Whether `pieces` would give a lower-case text back as one word, as it does most in an alphabetic script."""
    if len(text) < 2 or not text.isalpha():
        return False
    return text.isascii() or (not _NOT_ALPHABETIC.search(text) and unicodedata.is_normalized("NFKC", text))


def stems_of(word: str, language: str | None = None) -> set[str]:
    """The keywords that a typed word may be stored as, on a page in the given language or else in any."""
    if len(word) > LONGEST_WORD:
        return set()
    typed = word.upper() if len(word) == 1 else word
    return set().union(*(_stems_in(typed, code) for code in ([language] if language else [*STEMMED, "ja"])))


@lru_cache(maxsize=8192)
def _stems_in(text: str, language: str) -> frozenset[str]:
    return frozenset(stem_of(word, language) for _, word in pieces(text)) - {""}


def _normalised(text: str) -> str:
    """One spelling for accents, ligatures and wide letters."""
    text = unicodedata.normalize("NFKC", _NOT_SPELLING.sub(" ", text.translate(_INVISIBLE)))
    return text.replace("\u0e4d\u0e32", "\u0e33").replace("İ", "I")  # Thai "am" and Turkish "İ" stay one letter.


def _as_word(run: str) -> Piece:
    word = run.lower()
    could_be_a_subject = run in _LETTER_NAMES if len(run) == 1 else len(run) <= LONGEST_WORD and not run.isnumeric()
    return word, word if could_be_a_subject else ""


def _pairs(run: str) -> Iterable[Piece]:
    """Each is followed by a break, since overlapping pairs make no phrase."""
    letters = run if run.isalpha() else _LETTER.findall(run)
    pairs = list(map(add, letters, letters[1:])) or letters
    return chain.from_iterable(zip(zip(pairs, pairs, strict=True), repeat(BREAK)))
