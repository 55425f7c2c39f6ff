"""Feed lists in OPML. Many are not well-formed XML, so they are parsed as HTML, which also expands no entity."""

import re

from lxml.html import HTMLParser

from ...common.errors import BadInput
from . import fields
from .records import FOLDER_SEPARATOR, MAX_TITLE_LENGTH, ImportedSource, ParsedFile, cut_short, title_of

START = re.compile(r"<opml[\s>]", re.IGNORECASE)

_BODY = re.compile(r"<body[\s>]", re.IGNORECASE)
_END = re.compile(r"</(opml|body)\s*>|<body\s*/>", re.IGNORECASE)


class _Feeds:
    """A parser's target that collects the outlines which name an address. The others are folders."""

    def __init__(self) -> None:
        self.rows: list[fields.Fields] = []
        self._folders = [""]
        """The folder that the children of each open outline are in."""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag != "outline":
            return
        folder, title = self._folders[-1], title_of(attributes.get("title") or attributes.get("text"))
        if attributes.get("xmlurl") or attributes.get("type", "").lower() in ("rss", "atom", "link"):
            category = attributes.get("category", "").partition(",")[0].strip("/ ").replace("/", FOLDER_SEPARATOR)
            unclosed = any("<outline" in value and value.endswith("=") for value in attributes.values())
            url = attributes.get("xmlurl") or attributes.get("url")
            self.rows.append({"url": url, "title": title, "folder": folder or category, "unclosed": unclosed})
        else:
            folder = FOLDER_SEPARATOR.join(filter(None, [folder, title]))[:MAX_TITLE_LENGTH]
        self._folders.append(folder)

    def end(self, tag: str) -> None:
        if tag == "outline":
            self._folders.pop()


def read(text: str) -> ParsedFile:
    if not _END.search(text[-10_000:]):
        raise cut_short("The OPML file")
    body = _BODY.search(text)
    HTMLParser(target=(feeds := _Feeds()), huge_tree=True).feed(text[body.start() if body else 0 :])
    return ParsedFile("opml", fields.each(enumerate(feeds.rows, 1), _source))


def _source(row: int, outline: fields.Fields) -> ImportedSource:
    if outline["unclosed"]:
        raise BadInput("It has a quote that is never closed, which also hides the outline after it")
    return fields.source(row, outline)
