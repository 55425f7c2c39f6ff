"""Bookmarks in HTML, as browsers and Pocket write them, and feeds in OPML.

These files leave their tags unclosed, so one tree of a whole file would be as deep as the file is long. The tags that
matter are cut out instead, and read side by side. No entity that a file declares is ever expanded.
"""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from bs4 import BeautifulSoup, Tag

from ...common.addresses import as_typed
from ...common.errors import BadInput
from ...common.tables import decode
from . import rows
from .entries import Contents, Item, Source, Unrecognised, title_of

_BATCH = 500

# A tag's attributes. A quoted value may hold `>`; one whose quote is never closed ends with the tag.
_ATTRIBUTES = r"""(?:[^<>=]++|=\s*+"[^"]{0,5000}+"(?=[\s/>])|=\s*+'[^'<]*+'|=)*+"""
_COMMENT = r"<!--(?:.*?-->|.*+)"
_ANCHOR = re.compile(
    rf"{_COMMENT}|<a(\s{_ATTRIBUTES})>((?:[^<]++|<(?!/?(?:a|d[tdl]|li|h\d)\b))*+)(?:</a\s*+>)?(?:\s*+<dd>([^<]*+))?",
    re.IGNORECASE | re.DOTALL,
)
_OUTLINE = re.compile(rf"{_COMMENT}|<outline(\s{_ATTRIBUTES})>", re.IGNORECASE | re.DOTALL)
_ATTRIBUTE = re.compile(r"""(?<![^\s"'])([\w:-]++)\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s"']++)""")
_INNER_TAG = re.compile(r"</?(?:b|i|u|em|strong|span|font|img|br|p)\b[^<>]*+>", re.IGNORECASE)
_BARE_AMPERSAND = re.compile(r"&(?!#[0-9]{1,7};|#x[0-9a-f]{1,6};|\w{2,32};)", re.IGNORECASE)
_WANTED = frozenset({"href", "add_date", "time_added", "tags", "xmlurl", "title", "text", "url", "type"})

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
            raise BadInput("The OPML file is cut short; download or export it again")
        return Contents("opml", rows.each(enumerate(_feeds(text), 1), _source))
    for name, sign in (("bookmarks", _NETSCAPE), ("pocket", _POCKET), ("instapaper", _INSTAPAPER)):
        if sign.search(head):
            starred = _STARRED_SECTION.search(text) if name == "instapaper" else None
            anchors = _anchors(text, range(*starred.span()) if starred else range(0))
            return Contents(name, rows.each(enumerate(_parsed(anchors), 1), _bookmark))
    if _FEED.search(head):
        raise Unrecognised("The file is a feed or a sitemap; give its address to `likelier add`")
    raise Unrecognised("The file is HTML or XML, but not a list of bookmarks or feeds")


def _anchors(text: str, starred: range) -> Iterator[str]:
    for match in _ANCHOR.finditer(text):
        if match[1] and "href" in match[1].lower():
            extra = {"name": _INNER_TAG.sub(" ", match[2]), "note": match[3] or ""}
            yield _tag(match[1], extra | ({"starred": "1"} if match.start() in starred else {}))


def _feeds(text: str) -> Iterator[Tag]:
    """Outlines that name an address. The others are folders."""
    outlines = (_tag(match[1], {}) for match in _OUTLINE.finditer(text) if match[1])
    for outline in _parsed(outlines):
        if outline.get("xmlurl") or str(outline.get("type")).lower() in ("rss", "atom", "link"):
            yield outline


def _tag(attributes: str, extra: dict[str, str]) -> str:
    """A well-formed tag with the attributes that we read, in which a bare `&` stays what it is."""
    given = {name.lower(): value for name, value in _ATTRIBUTE.findall(attributes)}
    values = {name: value[1:-1] if value[0] in "\"'" else value for name, value in given.items() if name in _WANTED}
    spelled = (f' {name}="{value.replace(chr(34), "&quot;")}"' for name, value in (values | extra).items() if value)
    return _BARE_AMPERSAND.sub("&amp;", f"<i{''.join(spelled)}></i>")


def _parsed(tags: Iterable[str]) -> Iterator[Tag]:
    tags = iter(tags)
    while batch := "".join(islice(tags, _BATCH)):
        soup = BeautifulSoup(batch, "html.parser", multi_valued_attributes=None)
        yield from (tag for tag in soup.contents if isinstance(tag, Tag))


def _bookmark(row: int, tag: Tag) -> Item:
    fields = rows.fields_of(dict(tag.attrs))
    return rows.link(row, {**fields, "title": fields.get("name")})


def _source(row: int, outline: Tag) -> Source:
    address = str(outline.get("xmlurl") or outline.get("url") or "").strip()
    if not address:
        raise BadInput("No address")
    address = re.sub(r"^feed:(?=https?:)", "", re.sub(r"^feed://", "http://", address, flags=re.IGNORECASE))
    title = title_of(html.unescape(str(outline.get("title") or outline.get("text") or "")))
    return Source(row, as_typed(address), title or None)
