"""Snowball stemmers: nltk's for English, and the Snowball project's own for other languages.

nltk's are written in Python. For the richly inflected languages, whose pages keep bringing new words, they take thirty
times as long, and there are only half as many of them.
"""

from collections.abc import Callable

from Stemmer import Stemmer

_CODES = "ar ca cs da de el en eo es et eu fa fi fr ga hi hu hy id it lt ne nl no pl pt ro ru sr st sv ta tr yi"
STEMMED = frozenset(_CODES.split())
"""The languages that have a stemmer."""


def stemmer(language: str) -> Callable[[str], str]:
    """A new stemmer for lower-case words. Some keep state between calls, so threads must not share one."""
    if language == "en":
        from nltk.stem.snowball import EnglishStemmer  # Takes up to a second, so it waits until a word needs stemming.

        return EnglishStemmer().stem
    return Stemmer(language, maxCacheSize=0).stemWord if language in STEMMED else str
