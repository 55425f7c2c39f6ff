"""Words that say nothing about a page's subject."""

from functools import cache
from pathlib import Path

import stopwordsiso

_CHINESE_PARTICLES = frozenset("的了是在和这這个個们們我你您他她它也或")


def is_stop_word(word: str, language: str) -> bool:
    """Whether to leave a lower-case word, or a pair of characters, out of a page in this language."""
    return word in stop_words(language) or (language == "zh" and not _CHINESE_PARTICLES.isdisjoint(word))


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
