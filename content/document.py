"""What every reader returns."""

from dataclasses import dataclass
from typing import Literal

from ..common.errors import BadInput
from ..common.records import Enclosure

DocumentKind = Literal["article", "listing", "blocked", "shell"]
"""A `listing` only leads to other pages, `blocked` is an interstitial, and a `shell` has no text without scripts."""

MAX_PDF_BYTES = 30 * 2**20
"""The largest PDF that is fetched or read."""

_OPENING_LENGTH = 80


class Unreadable(BadInput):
    """Bytes that no reader can turn into a document."""


@dataclass(frozen=True, slots=True)
class Document:
    """A page's content and metadata. Addresses are absolute, HTTP or HTTPS, and without fragments."""

    title: str
    text: str  # the main text, with a blank line between paragraphs
    html: str = ""  # the main content, sanitised
    language: str | None = None  # as declared
    published: int | None = None  # in epoch seconds, as declared: it may lie in the future
    kind: DocumentKind = "article"
    authors: tuple[str, ...] = ()
    image: str | None = None  # a picture for the page's card
    enclosure: Enclosure | None = None  # the audio or video that the page is about
    abstract: str = ""  # a paper's abstract, from its citation metadata
    next_page: str | None = None  # the next part of the same article
    canonical: str | None = None
    refresh: str | None = None  # where a meta refresh leads
    links: tuple[str, ...] = ()  # those of the main text first; none that is marked nofollow
    feeds: tuple[str, ...] = ()
    noindex: bool = False
    nofollow: bool = False


def opening_words(text: str) -> str:
    """The start of a text, as the title of a document that has none."""
    words = " ".join(text[: 4 * _OPENING_LENGTH].split())
    return words if len(words) <= _OPENING_LENGTH else words[:_OPENING_LENGTH].rsplit(" ", 1)[0] + "…"
