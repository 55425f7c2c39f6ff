"""The passage of a text that a search matched."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Annotated

from .scripts import MARKS, UNSPACED
from .shapes import Json, Shaped

BEFORE = 90
LENGTH = 260

# A word has an edge where no letter is beside it, and anywhere in a script without spaces.
_LETTER = f"(?:[^\\W_]|[{MARKS}])"
_EDGE = f"(?:(?<!{_LETTER})|(?!{_LETTER})|(?<=[{UNSPACED}])|(?=[{UNSPACED}]))"


@dataclass(frozen=True, slots=True)
class Passage(Shaped):
    """Some of a page's text."""

    text: str
    matches: Annotated[list[tuple[int, int]], Json("Where each match starts and ends, in characters.")]

    def pieces(self) -> list[tuple[str, bool]]:
        """The text in runs, each with whether it is a match."""
        cuts = [0, *(cut for match in self.matches for cut in match), len(self.text)]
        return [(self.text[cuts[at] : cuts[at + 1]], at % 2 == 1) for at in range(len(cuts) - 1)]


def pattern_for(spellings: Iterable[str], capitals: Collection[str]) -> re.Pattern[str]:
    """Finds any of these lower-case words and phrases, in any case and with any accents but for the `capitals`."""

    def word(text: str) -> str:
        if text.upper() in capitals:
            return f"(?-i:{text.upper()})"
        return "".join(_accented().get(letter) or re.escape(letter) for letter in text)

    longest_first = sorted(spellings, key=len, reverse=True)
    words = "|".join(r"[\W_]+".join(map(word, phrase.split())) for phrase in longest_first)
    return re.compile(f"{_EDGE}(?i:{words}){_EDGE}")


@cache
def _accented() -> dict[str, str]:
    """For each Latin letter, a character class of it with any accent."""
    families: dict[str, str] = defaultdict(str)
    for letter in map(chr, [*range(ord("a"), ord("z") + 1), *range(0xE0, 0x250), *range(0x1E00, 0x1F00)]):
        if letter.islower():
            families[unicodedata.normalize("NFD", letter)[0]] += letter
    return {letter: f"[{family}]" for family in families.values() for letter in family}


def passage(text: str, pattern: re.Pattern[str]) -> Passage | None:
    """The words around the first match, if there is one."""
    first = pattern.search(text)
    if first is None:
        return None
    start = max(first.start() - BEFORE, text.rfind("\n", 0, first.start()) + 1)
    end = max(start + LENGTH, first.end())
    before, after = text[start : first.start()], text[first.end() : end]
    if start and text[start - 1] != "\n":
        before = "…" + before.split(" ", 1)[-1]
    if end < len(text):
        after = after.rsplit(" ", 1)[0] + "…"
    shown = " ".join((before + first[0] + after).split())
    return Passage(shown, [match.span() for match in pattern.finditer(shown)])
