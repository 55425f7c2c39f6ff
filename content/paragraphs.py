"""A document as a list of paragraphs, for removing those that turn out to be its site's boilerplate."""

from collections.abc import Collection
from dataclasses import replace

from .document import Document
from .html.editing import without_text


def paragraphs(document: Document) -> list[str]:
    """The parts of its text between blank lines: paragraphs, headings, list items, tables and stretches of code."""
    return [paragraph for paragraph in document.text.split("\n\n") if paragraph]


def without_paragraphs(document: Document, unwanted: Collection[str]) -> Document:
    """The document without these paragraphs, in its text and its HTML. Code is removed only as a whole block."""
    found = {paragraph for paragraph in paragraphs(document) if paragraph in unwanted}
    if not found:
        return document
    if not document.html:
        return replace(document, text="\n\n".join(part for part in paragraphs(document) if part not in found))
    html, code = without_text(document.html, found)
    text = "\n\n".join(part for part in paragraphs(document) if part not in found or part in code)
    return replace(document, text=text, html=html)
