"""Reading plain text."""

import re
from html import escape

from .characters import clean
from .document import Document, opening_words
from .sanitize import sanitize

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+m")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


def read_text(text: str) -> Document:
    """A text whose paragraphs are separated by blank lines. Its first line is its title."""
    text = "\n".join(_COLOUR_CODE.sub("", text).splitlines())
    paragraphs = [clean(" ".join(part.split())) for part in _BLANK_LINE.split(text) if part.strip()]
    title = opening_words(clean(text.strip().partition("\n")[0].lstrip("# ")))
    return Document(title, "\n\n".join(paragraphs), paragraphs_html(paragraphs))


def paragraphs_html(paragraphs: list[str]) -> str:
    return sanitize("\n".join(f'<p dir="auto">{escape(paragraph)}</p>' for paragraph in paragraphs))
