"""Everything that is kept about a page's text, in one call."""

from collections import Counter

from ...common.features import Features
from .embedding import NO_EMBEDDING, embed
from .language import detect
from .lexicon import lexicon_for
from .reading import count_words, minutes
from .sketch import sketch
from .terms import count_pairs, keywords, terms

_MOST_PAIRED = 2000
"""Phrases are counted in this many of a page's first words and marks. Single stems are counted in all of it."""


def describe(title: str, text: str, language: str | None = None) -> Features:
    """Describe a page. `language` is what the page declared, which is only a hint. Safe to call from any thread."""
    language, other_language = detect(title, text, language)
    is_english = language in (None, "en")
    title_chunks, text_chunks = title.split(), text.split()
    length = len(title_chunks) + len(text_chunks) if is_english else count_words(f"{title} {text}")

    lexicon = lexicon_for(language or "en", other_language)
    head, body = lexicon.read([*title_chunks, "."]), lexicon.read(text_chunks)
    stems = Counter(filter(None, head + body))
    keyword_counts, keyword_words = keywords(stems)
    stems.update(filter(None, head))  # Everywhere but in the keywords, the title counts twice.
    codes, counts, term_words = terms(stems, count_pairs(head * 2 + body[:_MOST_PAIRED]))
    return Features(
        language=language,
        minutes=minutes(length),
        length=length,
        keywords=keyword_counts,
        keyword_words=keyword_words,
        terms=codes,
        counts=counts,
        term_words=term_words,
        embedding=embed(title_chunks, text_chunks) if is_english else NO_EMBEDDING,
        sketch=sketch(b"".join([stem.digest for stem in body])),
    )


def warm_up() -> None:
    """Load what an English page needs, so that the first one is as quick as the rest."""
    describe("Warming up", "")
