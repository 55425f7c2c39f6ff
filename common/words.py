"""What a typed word or phrase means. Search, mutes and wishes all read it here.

It stands for itself and its inflections, whatever their letter case and accents. A few acronyms, such as US and WHO,
are also common words: typed in capitals, they stand only for the acronym.
"""

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from .scripts import MARKS, OPTIONAL_MARKS

_ACRONYMS = frozenset(
    "ACT AI AIDS AM ARM CAD CAT COP EU ICE IT LED MIT MUD OR PIN RAG RAM REST SAD SAT SWIFT UN US WHO".split()  # noqa: SIM905
)
_DOTTED = ("ai", "dc", "eu", "fbi", "uk", "un", "us", "usa")
"""Initials that are written both with and without full stops."""

_WORD = re.compile(f"[Cc]\\+\\+|[CcFf]#|[^\\W_](?:[^\\W_]|[{MARKS}])*")
_INITIALS = re.compile(r"\b[a-z](?:\.[a-z])+\b", re.IGNORECASE)
_POSSESSIVE = re.compile(r"(?<=\w\w)['’]s$")
_OPTIONAL = re.compile(f"[{OPTIONAL_MARKS}]")
_QUOTED = re.compile(r"""["“”„«»「」]([^"“”„«»「」]*)["“”„«»「」]|(?<![\w'’])['‘’]([^'‘’]+)['‘’](?!\w)""")
_COMMAS = re.compile(r"(?<!\d),|,(?!\d)|[;，、；\n]")
_AUTHOR = re.compile(r"(?<!\S)author:\s*", re.IGNORECASE)
_MOST_COMBINATIONS = 64


@dataclass(frozen=True)
class Term:
    """A word, or several in a row. Words are in lower case, but for acronyms."""

    words: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join(self.words)

    @property
    def acronyms(self) -> list[str]:
        """The words that a page must have in capitals."""
        return [word for word in self.words if word in _ACRONYMS]

    def spellings(self, forms_of: Callable[[str], set[str]] = lambda word: {word}) -> set[str]:
        """The phrase with its words in any of their forms. In a long one, only one word changes at a time."""
        typed = [word.lower() for word in self.words]
        forms = [{word.lower()} if word in _ACRONYMS else forms_of(word) for word in self.words]
        forms = [
            found | {".".join(word)} if word in _DOTTED else found for word, found in zip(typed, forms, strict=True)
        ]
        if math.prod(map(len, forms)) <= _MOST_COMBINATIONS:
            return set(map(" ".join, product(*forms)))
        return {" ".join([*typed[:at], form, *typed[at + 1 :]]) for at, found in enumerate(forms) for form in found}


def term_of(text: str) -> Term:
    """The words of a text, without its punctuation. There may be none."""
    text = _OPTIONAL.sub("", unicodedata.normalize("NFKC", text.replace("™", " ")))
    text = _INITIALS.sub(_without_stops, _POSSESSIVE.sub("", text.strip()))
    return Term(tuple(map(_cased, _WORD.findall(text))))


def _without_stops(initials: re.Match[str]) -> str:
    letters = initials[0].replace(".", "")
    return letters.upper() if letters.lower() in _DOTTED else initials[0]


def _cased(word: str) -> str:
    return word if word in _ACRONYMS else word.replace("İ", "i").lower()


def split_list(text: str, *, spaces: bool = False) -> list[str]:
    """The items of a typed list, cut at commas outside quotes. With `spaces`, a list with no comma is cut at those."""
    unquoted = _QUOTED.sub("", text)
    cut = str.split if spaces and not _COMMAS.search(unquoted) else _COMMAS.split
    items, start = [], 0
    for quote in _QUOTED.finditer(text):
        items += [*cut(text[start : quote.start()]), quote[1] or quote[2] or ""]
        start = quote.end()
    items += cut(text[start:])
    return list(dict.fromkeys(" ".join(item.split()) for item in items if _WORD.search(item)))


def split_typed(kind: str, text: str) -> list[str]:
    """The items in a field for a `word`, a `site` or an `author`. "Doe, Jane" is one author."""
    items = split_list(text, spaces=kind == "site")
    if kind == "author" and len(items) > 1 and not _COMMAS.search(text):  # A name with a nickname in quotes.
        return [" ".join(text.split()).removeprefix('"').removesuffix('"')]
    if kind == "author" and len(items) == 2 and text.count(",") == 1 and not _QUOTED.search(text):
        return items if all(" " in name for name in items) else [", ".join(items)]
    return items


@dataclass(frozen=True)
class Query:
    """A search: terms that must all be in a page, and names that must all be among its authors."""

    terms: tuple[Term, ...] = ()
    authors: tuple[Term, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Query":
        """Words, "quoted phrases", and `author:` before a word or a phrase."""
        terms, authors = [], []
        for number, part in enumerate(_AUTHOR.split(text)):
            found = [term_of(item) for item in split_list(_COMMAS.sub(" ", part), spaces=True)]
            if number:
                authors, found = authors + found[:1], found[1:]
            terms += found
        return cls(*(tuple(term for term in listed if term.words) for listed in (terms, authors)))
