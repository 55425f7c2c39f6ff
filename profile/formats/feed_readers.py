"""Articles exported by feed readers. Only those that were starred or labelled are imported."""

import re
from collections.abc import Sequence
from functools import partial
from html import unescape

from ...common.errors import BadInput
from . import fields
from .details import as_list
from .fields import Fields, Rows
from .records import ImportedPage, ParsedFile, text_of

GOOGLE_READER_FIELDS = frozenset({"canonical", "canonicalurl", "alternate", "originid"})
MINIFLUX_FIELDS = frozenset({"feedid", "starred", "status"})

_NOT_STARRED = "Not starred"
_STAR = re.compile(r"/(state/com\.google/starred|tag/global\.saved)$")
_STATE = re.compile(r"/(state/com\.google/|tag/global\.saved$)")
_CHOSEN_STREAM = re.compile(r"/(starred|like|broadcast|tag/(?!global\.read).*)$")
_WHOLE_STREAM = re.compile(r"(^|/org\.freshrss/)feed/|/reading-list$")
_SAVED_AT = ("starred", "actiontimestamp", "timestampusec", "crawltimemsec", "crawled")


def read_miniflux(rows: Rows) -> ParsedFile:
    """The entries that Miniflux's API lists."""
    return ParsedFile("miniflux", fields.each(rows, _miniflux_entry))


def _miniflux_entry(row: int, entry: Fields) -> ImportedPage:
    if not fields.is_yes(entry, ["starred"]):
        raise BadInput(_NOT_STARRED)
    return fields.link(row, entry | {"savedat": entry.get("changedat")})


def read_google_reader(rows: Sequence[tuple[int, Fields | BadInput]], stream: str) -> ParsedFile:
    """Items in the shape that Google Reader began, and Feedly, Inoreader and FreshRSS keep. `stream` is the list's id.

    A file that says nothing about stars is taken for a list of them, unless it is a whole feed.
    """
    has_states = any(_STATE.search(label) for _, item in rows if isinstance(item, dict) for label in _labels(item))
    all_starred = bool(_STAR.search(stream)) or not (has_states or _WHOLE_STREAM.search(stream))
    read = partial(_item, all_starred=all_starred, all_chosen=bool(_CHOSEN_STREAM.search(stream)))
    # FreshRSS keeps titles and names as HTML.
    if "org.freshrss" in stream:
        for item in (item for _, item in rows if isinstance(item, dict)):
            item |= {name: unescape(text_of(item.get(name))) for name in ("title", "author")}
    return ParsedFile("starred", fields.each(rows, read))


def _labels(item: Fields) -> list[str]:
    return [text_of(_inner(label, "id")) for name in ("categories", "tags") for label in as_list(item.get(name))]


def _item(row: int, item: Fields, *, all_starred: bool, all_chosen: bool) -> ImportedPage:
    starred = all_starred or bool(item.get("starred")) or any(map(_STAR.search, _labels(item)))
    if not starred and not all_chosen:
        raise BadInput(_NOT_STARRED)
    places = [_inner(item.get("canonical"), "href"), item.get("canonicalurl")]
    places += [_inner(item.get("alternate"), "href"), item.get("url"), item.get("originid")]
    content = _inner(item.get("content"), "content")
    link = {name: item.get(name) for name in ("title", "author", "published", "enclosure")} | {
        "url": next(filter(None, places), None),
        "content": content or _inner(item.get("summary"), "content"),
        "starred": starred,
        "savedat": fields.date_in(item, _SAVED_AT) or fields.first(item, (*_SAVED_AT[1:], "published")),
    }
    page = fields.link(row, link)
    if not content:
        page.kind = "bookmark"
    return page


def _inner(value: object, name: str) -> object:
    """A field of an object, or of the first in a list of them."""
    if isinstance(value, list) and value:
        value = value[0]
    return value.get(name) if isinstance(value, dict) else value
