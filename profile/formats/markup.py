"""Bookmarks in HTML, as browsers and Pocket write them, and feeds in OPML.

These files leave their tags unclosed, so one tree of a whole file would be as deep as the file is long. The tags that
matter are cut out instead, and read side by side. No entity that a file declares is ever expanded.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from bs4 import BeautifulSoup, Tag

from ...common.addresses import as_typed
from ...common.csv_reader import decode
from ...common.errors import BadInput
from . import fields
from .entries import Contents, Item, Source, Unrecognised, cut_short, is_a_feed, title_of

Attributes = Mapping[str, Any]

_BATCH = 500
_FIELDS = {
    name: fields.plain_name(name) for name in ("href", "title", "note", "tags", "starred", "add_date", "time_added")
}

# A tag's attributes and its end. A quoted value may hold `>`; one whose quote is never closed ends with the tag.
# Every pattern that starts to match goes on to succeed, so the time is linear and no tag is lost.
_ATTRIBUTES = r"""(\s(?:[^<>=]++|=\s*+"(?:[^"<]++|<(?!outline\s|dt>))*+"(?=[\s/>])|=\s*+'[^'<]*+'|=)*+)>?"""
_COMMENT = r"<!--(?:.*?-->|.*+)"
_ANCHOR = re.compile(
    rf"{_COMMENT}|<a{_ATTRIBUTES}((?:[^<]++|<(?!/?(?:a|d[tdl]|li|h\d)\b))*+)(?:</a\s*+>)?(?:\s*+<dd>([^<]*+))?",
    re.IGNORECASE | re.DOTALL,
)
_OUTLINE = re.compile(rf"{_COMMENT}|<outline{_ATTRIBUTES}", re.IGNORECASE | re.DOTALL)
_INNER_TAG = re.compile(r"</?(?:b|i|u|em|strong|span|font|img|br|p)\b[^<>]*+>", re.IGNORECASE)

_LISTS = ("dl", "ul", "ol")
_STRUCTURE = re.compile(r"<(a|/?(?:html|body|dl|ul|ol))[\s>]", re.IGNORECASE)

_OPML = re.compile(r"<opml[\s>]", re.IGNORECASE)
_NETSCAPE = re.compile(r"NETSCAPE-Bookmark-file|<dt>\s*<(a|h3)[\s>]", re.IGNORECASE)
_POCKET = re.compile(r"<title>\s*Pocket Export|\stime_added=", re.IGNORECASE)
_INSTAPAPER = re.compile(r"<title>\s*Instapaper", re.IGNORECASE)
_FEED = re.compile(r"<(rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]")
_STARRED_SECTION = re.compile(r"<h1>\s*(?:Starred|Liked)\s*</h1>.*?(?=<h1>|\Z)", re.IGNORECASE | re.DOTALL)


def read(data: bytes) -> Contents:
    text = decode(data)
    head = text[:100_000]
    if _OPML.search(head):
        if not re.search(r"</(opml|body)\s*>|<body\s*/>", text[-10_000:], re.IGNORECASE):
            raise cut_short("The OPML file")
        return Contents("opml", fields.each(enumerate(_feeds(text), 1), _source))
    for name, sign in (("bookmarks", _NETSCAPE), ("pocket", _POCKET), ("instapaper", _INSTAPAPER)):
        if sign.search(head):
            if _is_cut_short(text):
                raise cut_short("The bookmarks file")
            starred = _STARRED_SECTION.search(text) if name == "instapaper" else None
            anchors = _anchors(text, range(*starred.span()) if starred else range(0))
            return Contents(name, fields.each(enumerate(_parsed(anchors), 1), _bookmark))
    if _FEED.search(head):
        raise is_a_feed()
    raise Unrecognised("The file is HTML or XML, but not a list of bookmarks or feeds")


def _is_cut_short(text: str) -> bool:
    """Whether the document, or one of its lists, is opened and never closed."""
    tags = Counter(tag.lower() for tag in _STRUCTURE.findall(text))
    if tags["/html"] or tags["/body"]:
        return False
    # Safari has no list around its folders, so only its last tag shows that the file is whole.
    if tags["body"] or (tags["html"] and tags["dl"]) or not any(tags[name] for name in ("a", *_LISTS)):
        return True
    return any(tags[name] > tags[f"/{name}"] for name in _LISTS)


def _anchors(text: str, starred: range) -> Iterator[str]:
    """Each link as an empty tag, with the text in and after it moved into attributes."""
    for match in _ANCHOR.finditer(text):
        attributes, title, note = match.groups("")
        if "href" in attributes.lower():
            title = (_INNER_TAG.sub(" ", title) if "<" in title else title).replace('"', "&quot;")
            note = ' note="{}"'.format(note.replace('"', "&quot;")) if note else ""
            star = ' starred="yes"' if match.start() in starred else ""
            yield f'<a title="{title}"{note}{star}{attributes}></a>'


def _feeds(text: str) -> Iterator[Attributes]:
    """Outlines that name an address. The others are folders."""
    for outline in _parsed(f"<outline{match[1]}></outline>" for match in _OUTLINE.finditer(text) if match[1]):
        if not outline or outline.get("xmlurl") or outline.get("type", "").lower() in ("rss", "atom", "link"):
            yield outline


def _parsed(tags: Iterable[str]) -> Iterator[Attributes]:
    """The attributes of each tag; none for one that is past reading."""
    tags = iter(tags)
    while batch := list(islice(tags, _BATCH)):
        # A quote that is never closed swallows the tags after it, and then each is read by itself.
        if len(found := _attributes("".join(batch))) == len(batch):
            yield from found
        else:
            yield from (next(iter(_attributes(tag)), {}) for tag in batch)


def _attributes(tags: str) -> list[Attributes]:
    body = BeautifulSoup(f"<body>{tags}", "lxml", multi_valued_attributes=None).body or ()
    return [tag.attrs for tag in body if isinstance(tag, Tag)]


def _bookmark(row: int, anchor: Attributes) -> Item:
    return fields.link(row, {name: anchor[given] for given, name in _FIELDS.items() if anchor.get(given)})


def _source(row: int, outline: Attributes) -> Source:
    address = (outline.get("xmlurl") or outline.get("url") or "").strip()
    if not address:
        raise BadInput("No address")
    address = re.sub(r"^feed:(?=https?:)", "", re.sub(r"^feed://", "http://", address, flags=re.IGNORECASE))
    title = title_of(outline.get("title") or outline.get("text"))
    return Source(row, as_typed(address), title or None)
