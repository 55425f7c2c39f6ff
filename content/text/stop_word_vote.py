"""Recognising a language by its stop words."""

from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

import stopwordsiso

from .stopwords import word_list

_LEAST_SHARE = 0.1
_FEWEST_DISTINCT = 5
_RIVALS = 3
_MOST_STRANGE_WORDS = 0.06
"""With more words than this in letters that its stop list lacks, a text is in a relative of the language."""


class Vote(NamedTuple):
    """Which language, other than English, a text is in."""

    language: str | None
    """The best guess."""

    likely: list[str]
    """That one, and any that the words cannot tell from it. Empty if there is too little evidence."""

    hits: int = 0
    stop_words: frozenset[str] = frozenset()


def stop_word_vote(words: Counter[str]) -> Vote:
    languages_of = _languages_by_stop_word()
    found: defaultdict[str, set[str]] = defaultdict(set)
    for word in words.keys() & languages_of.keys():
        for language in languages_of[word]:
            found[language].add(word)
    if not found:
        return Vote(None, [])

    def count(some: set[str]) -> int:
        return sum(map(words.__getitem__, some))

    best, *rivals = sorted(found, key=lambda language: (-count(found[language]), language))[: _RIVALS + 1]
    own, (stop_words, alphabet) = found[best], _stop_list(best)
    strange = count({word for word in words if not word.isascii() and not alphabet.issuperset(word)})
    total = words.total()
    if count(own) < _LEAST_SHARE * total or len(own) < _FEWEST_DISTINCT or strange > _MOST_STRANGE_WORDS * total:
        return Vote(best, [], count(own), stop_words)
    close = [rival for rival in rivals if count(own - found[rival]) <= 2 * count(found[rival] - own) + 2]
    return Vote(best, [best, *close], count(own), stop_words)


@cache
def _stop_list(language: str) -> tuple[frozenset[str], frozenset[str]]:
    """A language's stop words, and the letters in them and in English."""
    words = frozenset(stopwordsiso.stopwords(language))
    return words, frozenset("".join(words | word_list("english")))


@cache
def _languages_by_stop_word() -> dict[str, list[str]]:
    languages = defaultdict(list)
    for language in stopwordsiso.langs() - {"en"}:
        for word in stopwordsiso.stopwords(language) - word_list("english"):
            languages[word].append(language)
    return dict(languages)
