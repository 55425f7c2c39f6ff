"""Words that say nothing about a page's subject."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import stopwordsiso

_CHINESE_PARTICLES = frozenset("的了是在和这這个個们們我你您他她它也或")


@cache
def stop_word_test(language: str, other: str | None = None) -> Callable[[str], bool]:
    """Tells whether to leave a lower-case word, or a pair of characters, out of a page in these languages."""
    words = stop_words(language) | stop_words(other or language)
    if "zh" in (language, other):
        return lambda word: word in words or not _CHINESE_PARTICLES.isdisjoint(word)
    return words.__contains__


@cache
def stop_words(language: str) -> frozenset[str]:
    """A language's stop list, with the English one added, because most sites mix some English in.

    The English list is our own, because ready-made ones drop "computer", "system", "interest", "web" and "go".
    """
    if language == "en":
        return word_list("english")
    return stop_words("en") | (stopwordsiso.stopwords(language) - {"c", "r"})


@cache
def word_list(name: str) -> frozenset[str]:
    """The words in one of the text files beside this module."""
    return frozenset(Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").split())
