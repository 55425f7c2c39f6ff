"""Bytes to a document, by the reader that is mounted for their media type."""

import re
from collections.abc import Callable
from functools import cached_property

from w3lib.encoding import html_to_unicode

from .document import Document, Unreadable
from .html import read_html
from .plain_text import read_text

HTML = "text/html"
XHTML = "application/xhtml+xml"
PDF = "application/pdf"
PLAIN_TEXT = "text/plain"

_BINARY_SIGNATURES = (
    b"%PDF-",
    b"%!PS",
    b"\x89PNG",
    b"GIF8",
    b"\xff\xd8\xff",
    b"PK\x03\x04",
    b"\x1f\x8b",
    b"(\xb5/\xfd",
)
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_HTML_TAG = re.compile(r"<(!doctype html|html|head|body|title|p|div|h1|a)[\s>]", re.IGNORECASE)


class Resource:
    """The bytes of a response or a file, with their final address and `Content-Type` header, if they had one."""

    def __init__(self, data: bytes, url: str, content_type: str = "") -> None:
        self.data = data
        self.url = url
        self.content_type = content_type

    @cached_property
    def _decoded(self) -> tuple[str, str]:
        return html_to_unicode(self.content_type, self.data, url=self.url)

    @cached_property
    def text(self) -> str:
        """The bytes in the encoding that a browser would find. Raises Unreadable if they are empty or binary."""
        text = self._decoded[1]
        if not text or text.isspace():
            raise Unreadable("It is empty")
        if self.data.startswith(_BINARY_SIGNATURES) or len(_CONTROLS.findall(text, 0, 1000)) > len(text[:1000]) // 30:
            raise Unreadable("It is binary data, not text")
        return text

    @property
    def markup(self) -> str | bytes:
        """The text or, since the parser would only encode that again, the bytes if they are valid UTF-8."""
        return self.data if "\ufffd" not in self.text and self._decoded[0] == "utf-8" else self.text

    @property
    def looks_like_html(self) -> bool:
        return self.text[:100].lstrip().startswith("<") and bool(_HTML_TAG.search(self.text, 0, 2000))

    @property
    def media_type(self) -> str:
        """The declared type, unless the content shows it to be another."""
        declared = media_type_of(self.content_type)
        if self.data[:1024].lstrip().startswith(b"%PDF-"):
            return PDF
        if declared != XHTML and ("html" in declared or self.looks_like_html):
            return HTML
        return declared or PLAIN_TEXT


Reader = Callable[[Resource, bool], Document]
"""Takes a resource, and whether its links are wanted."""


def _read_pdf(resource: Resource, links: bool) -> Document:
    from .pdf import read_pdf  # Most crawls meet no PDF, and need not load PDFium.

    return read_pdf(resource.data)


READERS: dict[str, Reader] = {
    HTML: lambda resource, links: read_html(resource.markup, resource.url, links=links),
    XHTML: lambda resource, links: read_html(resource.markup, resource.url, links=links, xhtml=True),
    PDF: _read_pdf,
    PLAIN_TEXT: lambda resource, _: read_text(resource.text),
    "text/markdown": lambda resource, _: read_text(resource.text),
}


def read(resource: Resource, *, links: bool = False) -> Document:
    """Raises Unreadable for a type that has no reader, and TooLarge past a reader's limits."""
    media_type = resource.media_type
    if media_type not in READERS:
        raise Unreadable(f"It is not a web page but {media_type[:60]}")
    return READERS[media_type](resource, links)


def may_be_readable(content_type: str) -> bool:
    """Whether a response with this header is worth downloading as a page."""
    return media_type_of(content_type) in ("", *READERS)


def media_type_of(content_type: str) -> str:
    """The lower-case type in a `Content-Type` header. Of a header that was sent twice, the last counts."""
    types = re.findall(r"(?:^|,)\s*+([\w.+-]++/[\w.+-]++)", content_type)
    return types[-1].lower() if types else ""
