"""Ranges of characters, for character classes. The search index depends on them: see `store/search_index.py`."""

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
"""The scripts that put no spaces between words, as ranges of a character class."""

OPTIONAL_MARKS = "\xad\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670\u200c\u200d\u2060\ufe00-\ufe0f"
"""Characters that a word may be written with or without: soft hyphens, joiners, and Hebrew and Arabic vowel points."""

MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e\u0eb1-\u0ecd\u102b-\u103e\u17b6-\u17d3"
"""Accents, and the Indic and South-East Asian vowel signs, which `\\w` does not count as part of a word."""
