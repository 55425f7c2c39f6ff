"""Words that say nothing about a page's subject."""

from functools import cache
from pathlib import Path


@cache
def stop_words(language: str) -> frozenset[str]:
    """The words to leave out of a page in this language, English ones included: most sites mix some in.

    The English list is our own, because ready-made ones drop "computer", "system", "interest", "web" and "go".
    """
    if language == "en":
        return frozenset(Path(__file__).with_name("english.txt").read_text(encoding="utf-8").split())
    import stopwordsiso

    return stop_words("en") | stopwordsiso.stopwords(language)
