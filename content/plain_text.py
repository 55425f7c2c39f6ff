"""Reading plain text."""

import re

from .document import Document, opening_words

_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


def read_text(text: str) -> Document:
    """A text whose paragraphs are separated by blank lines. Its first line is its title."""
    paragraphs = [" ".join(part.split()) for part in _BLANK_LINE.split(text) if part.strip()]
    return Document(opening_words(text.strip().partition("\n")[0].lstrip("# ")), "\n\n".join(paragraphs))
