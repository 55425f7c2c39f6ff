"""What is kept about a page's text: written by the crawler, stored as it is, and read by the scorers."""

from typing import NamedTuple

VERSION = 3
"""Raise it whenever the same text would give other features. Stored pages are then brought up to date."""

KEYWORDS = 15
"""The most keywords that a page has."""

TERMS = 96
"""The most terms that a page has."""

COLUMNS = 2**20
"""A term's column in the index is `term % COLUMNS`. No two terms of one page share a column."""

PAIR = 1 << 31
"""The bit that is set in a term made of two adjacent stems."""

WIDTH = 256
"""The number of values in an embedding."""

SCALE = 400
"""A stored embedding is the unit vector times this, rounded and clipped to int8."""

SKETCH = 64
"""The number of one-byte MinHash values in a sketch."""


class Features(NamedTuple):
    """A page's text, described without reference to any other page."""

    language: str | None
    """An ISO 639 code, or None when the text is too short to tell and the page declared none."""

    minutes: int
    """Reading time, at least 1."""

    length: int
    """The number of words in the title and text."""

    keywords: dict[str, int]
    """The commonest stems with their raw counts, commonest first and then in alphabetical order."""

    keyword_words: list[str]
    """A word from the page for each keyword."""

    terms: bytes
    """Up to TERMS little-endian uint32 hashes of stems and pairs of stems."""

    counts: bytes
    """One uint8 for each term: how often it occurs, with the title counted twice."""

    term_words: list[str]
    """A word or two-word phrase from the page for each term."""

    embedding: bytes
    """WIDTH int8 values, not centred. All are zero when the page has no English to embed."""

    sketch: bytes
    """SKETCH bytes. The share that two pages have equal estimates their overlap. Empty for a very short text."""
