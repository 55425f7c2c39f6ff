"""Whether two texts tell the same story, by the word shingles that they share."""

import hashlib
import re
from typing import NamedTuple, Protocol

_SHINGLE = 6
"""Shorter runs of words are often shared by different texts on one subject."""

_COMPARED_LENGTH, _LONGEST_VARYING = 20_000, 4000
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|\w+")
_LONG_NUMBER = re.compile(r"\b[a-f]{0,8}\d[\da-f:.-]{4,}")


class Story(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def text(self) -> str: ...


class Overlap(NamedTuple):
    """The shingles that two texts share, as a share of each text's own."""

    of_shorter: float
    of_longer: float


def words(text: str) -> list[str]:
    """Lower-case words. In scripts that have no spaces, each character is a word."""
    return _WORD.findall(text[:_COMPARED_LENGTH].lower())


def digest(text: str) -> int:
    """A hash that fits one of SQLite's integers."""
    return int.from_bytes(hashlib.sha1(text.encode(errors="replace"), usedforsecurity=False).digest()[:8], signed=True)


def fingerprint(page: Story, path: str) -> int:
    """A digest of a page's text without what a notice may vary: its headline, its path, times and request ids."""
    text = page.text.removeprefix(page.title)
    if len(text) <= _LONGEST_VARYING:
        text = _LONG_NUMBER.sub("", text.replace(path, "") if len(path) > 1 else text)
    return digest(text)


def overlap(one: str, other: str) -> Overlap:
    both = words(one), words(other)
    if not (size := min(_SHINGLE, *map(len, both))):
        return Overlap(0, 0)
    first, second = (set(zip(*(each[start:] for start in range(size)), strict=False)) for each in both)
    shared = len(first & second)
    return Overlap(shared / min(len(first), len(second)), shared / max(len(first), len(second)))


def titles_agree(one: str, other: str) -> bool:
    """Whether one title is the other, perhaps with a site's name or a subtitle added."""
    shorter, longer = sorted((" ".join(words(title)) for title in (one, other)), key=len)
    return bool(shorter) and f" {shorter} " in f" {longer} " and (" " in shorter or 3 * len(shorter) > len(longer))


def same_story(one: Story, other: Story) -> bool:
    """Whether two pages may be merged: they share most of their text, or their title and most of the shorter text."""
    if one.text == other.text:
        return bool(one.text) or titles_agree(one.title, other.title)
    shared = overlap(one.text, other.text)
    return shared.of_longer >= 0.6 or (shared.of_shorter >= 0.5 and titles_agree(one.title, other.title))
