"""Bookmarks in HTML, as browsers, Pocket and Instapaper write them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile

from bs4 import BeautifulSoup, Tag
from bs4.filter import SoupStrainer

from . import fields
from .records import ParsedFile, cut_short

_SIGNS = {
    "bookmarks": re.compile(r"NETSCAPE-Bookmark-file|<dt>\s*<(a|h3)[\s>]", re.IGNORECASE),
    "pocket": re.compile(r"<title>\s*Pocket Export|\stime_added=", re.IGNORECASE),
    "instapaper": re.compile(r"<title>\s*Instapaper", re.IGNORECASE),
}
_LISTS = ("dl", "ul", "ol")
_LIST_TAG = re.compile(r"<(a|/?(?:html|body|dl|ul|ol))[\s>]", re.IGNORECASE)
_ITEM_OR_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:dt|li|a)[\s>]", re.IGNORECASE | re.DOTALL)
_ITEMS_AT_ONCE = 200
_TAGS = ("a", "dd", "h1", "h3")
_ATTRIBUTES = {name: fields.plain_name(name) for name in ("href", "tags", "add_date", "time_added")}


def format_of(head: str) -> str | None:
    return next((name for name, sign in _SIGNS.items() if sign.search(head)), None)


def read(text: str, format: str) -> ParsedFile:
    if _is_cut_short(text):
        raise cut_short("The bookmarks file")
    return ParsedFile(format, fields.each(enumerate(_links(text, format), 1), fields.link))


def _is_cut_short(text: str) -> bool:
    """Whether the document, or one of its lists, is opened and never closed."""
    tags = Counter(tag.lower() for tag in _LIST_TAG.findall(text))
    if tags["/html"] or tags["/body"]:
        return False
    # Safari has no list around its folders, so only its last tag shows that the file is whole.
    if tags["body"] or (tags["html"] and tags["dl"]) or not any(tags[name] for name in ("a", *_LISTS)):
        return True
    return any(tags[name] > tags[f"/{name}"] for name in _LISTS)


def _links(text: str, format: str) -> Iterator[fields.Fields]:
    """A `dd` right after a link is its note. Instapaper has a heading for each folder, the starred one included."""
    folder = ""
    for piece in _pieces(text):
        soup = BeautifulSoup(piece, "lxml", parse_only=SoupStrainer(_TAGS), multi_valued_attributes=None)
        tags = [tag for tag in soup.descendants if isinstance(tag, Tag) and tag.name in _TAGS]
        for tag, following in pairwise([*tags, None]):
            if tag and tag.name == "h1" and format == "instapaper":
                folder = _own_text(tag)
            elif tag and tag.name == "a" and "href" in tag.attrs:
                note = _own_text(following) if following and following.name == "dd" else ""
                named = {name: tag[given] for given, name in _ATTRIBUTES.items() if given in tag.attrs}
                yield named | {"title": _own_text(tag) or tag.get("title"), "note": note, "folder": folder}


def _pieces(text: str) -> Iterator[str]:
    """These files leave their items unclosed, so one tree of a whole file would be as deep as the file is long."""
    items = (match.start() for match in _ITEM_OR_COMMENT.finditer(text) if not match[0].startswith("<!"))
    for start, end in pairwise([0, *islice(items, _ITEMS_AT_ONCE, None, _ITEMS_AT_ONCE), len(text)]):
        yield text[start:end]


def _own_text(tag: Tag) -> str:
    """Without the later items that a tag holds when it was never closed."""
    own = takewhile(lambda child: not isinstance(child, Tag) or child.name not in (*_LISTS, *_TAGS, "dt", "li"), tag)
    return "".join(child.get_text() or " " for child in own)
