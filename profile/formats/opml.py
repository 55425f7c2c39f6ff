"""Feed lists in OPML. Many are not well-formed XML, so they are parsed as HTML, which also expands no entity."""

import re

from lxml.html import HTMLParser

from ...common.addresses import as_typed
from ...common.errors import BadInput
from . import fields
from .records import ImportedSource, ParsedFile, cut_short, title_of

START = re.compile(r"<opml[\s>]", re.IGNORECASE)

_BODY = re.compile(r"<body[\s>]", re.IGNORECASE)
_END = re.compile(r"</(opml|body)\s*>|<body\s*/>", re.IGNORECASE)


class _Feeds:
    """A parser's target that collects the outlines which name an address. The others are folders."""

    def __init__(self) -> None:
        self.outlines: list[dict[str, str]] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "outline" and (
            attributes.get("xmlurl") or attributes.get("type", "").lower() in ("rss", "atom", "link")
        ):
            self.outlines.append(dict(attributes))


def read(text: str) -> ParsedFile:
    if not _END.search(text[-10_000:]):
        raise cut_short("The OPML file")
    body = _BODY.search(text)
    HTMLParser(target=(feeds := _Feeds()), huge_tree=True).feed(text[body.start() if body else 0 :])
    return ParsedFile("opml", fields.each(enumerate(feeds.outlines, 1), _source))


def _source(row: int, outline: dict[str, str]) -> ImportedSource:
    if any("<outline" in value and value.endswith("=") for value in outline.values()):
        raise BadInput("It has a quote that is never closed, which also hides the outline after it")
    if not (address := (outline.get("xmlurl") or outline.get("url") or "").strip()):
        raise BadInput("No address")
    address = re.sub(r"^feed:(?=https?:)", "", re.sub(r"^feed://", "http://", address, flags=re.IGNORECASE))
    return ImportedSource(row, as_typed(address), title_of(outline.get("title") or outline.get("text")) or None)
