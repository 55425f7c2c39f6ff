"""Everything that is kept about a page's text, in one call."""

from collections import Counter

from ...common.features import Features
from .embedding import embed
from .language import detect
from .lexicon import lexicon_for
from .reading import count_words, minutes
from .sketch import sketch
from .terms import count_pairs, keywords, terms


def describe(title: str, text: str, language: str | None = None) -> Features:
    """Describe a page. `language` is what the page declared, which is only a hint. Safe to call from any thread."""
    language = detect(title, text, language)
    lexicon = lexicon_for(language or "en")
    title_chunks, text_chunks = title.split(), text.split()
    head, body = lexicon.read(title_chunks), lexicon.read(text_chunks)
    length = count_words(title, len(title_chunks)) + count_words(text, len(text_chunks))

    stems = Counter(filter(None, head.stems + body.stems))
    keyword_counts, keyword_words = keywords(stems)
    stems.update(filter(None, head.stems))  # Everywhere but in the keywords, the title counts twice.
    hashes, counts, term_words = terms(stems, count_pairs((*head.stems, None) * 2 + body.stems))
    return Features(
        language=language,
        minutes=minutes(length),
        length=length,
        keywords=keyword_counts,
        keyword_words=keyword_words,
        terms=hashes,
        counts=counts,
        term_words=term_words,
        embedding=embed(head.tokens * 2 + body.tokens),
        sketch=sketch(body.hashes),
    )


def warm_up() -> None:
    """Load what an English page needs, so that the first one is as quick as the rest."""
    describe("Warming up", "")
