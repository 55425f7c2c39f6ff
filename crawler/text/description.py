"""Everything that is kept about a page's text, in one call."""

import numpy as np

from ...common.features import Features
from .embedding import embed
from .language import detect
from .lexicon import lexicon_for
from .reading import count_words, minutes
from .sketch import sketch
from .terms import keywords, terms


def describe(title: str, text: str, language: str | None = None) -> Features:
    """Describe a page. `language` is what the page declared, which is only a hint. Safe to call from any thread."""
    language = detect(title, text, language)
    lexicon = lexicon_for(language or "en")
    title_chunks, text_chunks = title.split(), text.split()
    head, body = lexicon.read([*title_chunks, "."]), lexicon.read(text_chunks)
    records = np.concatenate([head, head, body])
    length = count_words(title, len(title_chunks)) + count_words(text, len(text_chunks))
    return Features(
        language,
        minutes(length),
        length,
        *keywords(records[len(head) :], lexicon),
        *terms(records, lexicon),
        embed(records["tokens"]),
        sketch(body["hash"][body["hash"] > 0]),
    )


def warm_up() -> None:
    """Load what an English page needs, so that the first one is as quick as the rest."""
    describe("Warming up", "", "en")
