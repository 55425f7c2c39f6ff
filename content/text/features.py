"""Extracting the features of pages from their titles and texts."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...common.features import Features
from .embedding import embed, excerpt
from .language import detect
from .lexicon import Vocabulary, borrow_vocabulary
from .minhash import minhash
from .reading_time import count_words, has_unspaced_script, minutes
from .term_counts import count_terms
from .terms import keywords, terms

_PAGES_AT_ONCE = 500

Text = tuple[str, str, str | None]
"""A title, a text, and the language that the page declared, which is only a hint."""


def extract_features(title: str, text: str, language: str | None = None) -> Features:
    return extract_all([(title, text, language)])[0]


def extract_all(pages: Sequence[Text]) -> list[Features]:
    """The same as one page at a time, but several times as quick on short ones. Safe to call from any thread."""
    features: list[Features] = []
    for start in range(0, len(pages), _PAGES_AT_ONCE):
        with borrow_vocabulary() as vocabulary:
            features += _extract_batch(vocabulary, pages[start : start + _PAGES_AT_ONCE])
    return features


def _extract_batch(vocabulary: Vocabulary, pages: Sequence[Text]) -> Iterator[Features]:
    basics: list[tuple[str | None, int, int]] = []
    read, excerpts, english = [], [], []
    for title, text, declared in pages:
        language, other_language = detect(title, text, declared)
        is_english = language in (None, "en")
        title_chunks, text_chunks = title.split(), text.split()
        is_spaced = is_english or not has_unspaced_script(f"{title} {text}")
        length = len(title_chunks) + len(text_chunks) if is_spaced else count_words(f"{title} {text}")
        lexicon = vocabulary.lexicon(language or "en", other_language)
        english.append(is_english)
        basics.append((language, minutes(length), length))
        read.append((lexicon.read(title_chunks), lexicon.read(text_chunks)))
        excerpts.append(excerpt(title_chunks, text_chunks) if is_english else "")
    counted = count_terms(vocabulary, read)
    for basic, its_keywords, its_terms, embedding, (_, body) in zip(
        basics,
        keywords(vocabulary, counted, len(pages)),
        terms(vocabulary, counted, english),
        embed(excerpts),
        read,
        strict=True,
    ):
        yield Features(*basic, *its_keywords, *its_terms, embedding, _minhash_of(vocabulary, body) if body else b"")


def _minhash_of(vocabulary: Vocabulary, read: bytes) -> bytes:
    words = np.frombuffer(read, "<i4")
    return minhash(vocabulary.codes_of(words[words != 0]))


def warm_up() -> None:
    """Import nltk and load the English embedding, so that the first page is as quick as the rest."""
    extract_features("Warming up", "")
