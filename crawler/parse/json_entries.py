"""An item of a JSON Feed, as an entry."""

import re
from typing import Any

from ...common.dates import parse_date, parse_duration
from ..urls.scope import resolved
from .bylines import author_names
from .entries import FeedEntry
from .feed_fields import Attachment, html_from_plain, one_line, picture, recording

_SURROGATE = re.compile("[\ud800-\udfff\x00]")
_MAX_LISTED = 50

Item = dict[str, Any]


def read_entry(item: Item, feed: Item, url: str) -> FeedEntry:
    guid, updated = field(item, "id"), parse_date(field(item, "date_modified"))
    link = field(item, "url") or field(item, "external_url") or (guid if guid.startswith("http") else "")
    attachments = [
        Attachment(address, field(one, "mime_type"), parse_duration(field(one, "duration_in_seconds")))
        for one in _objects(item.get("attachments"))
        if (address := resolved(field(one, "url"), url))
    ]
    return FeedEntry(
        resolved(link, url) or "",
        one_line(field(item, "title")),
        field(item, "content_html") or html_from_plain(field(item, "content_text") or field(item, "summary")),
        parse_date(field(item, "date_published")) or updated,
        updated,
        guid or None,
        authors=_authors(item) or _authors(feed),
        image=resolved(field(item, "image") or field(item, "banner_image"), url) or picture(attachments),
        enclosure=recording(attachments),
    )


def field(item: Item, name: str) -> str:
    return _SURROGATE.sub("\ufffd", str(value)) if isinstance(value := item.get(name), str | int | float) else ""


def _objects(value: Any) -> list[Item]:
    return [one for one in (value[:_MAX_LISTED] if isinstance(value, list) else [value]) if isinstance(one, dict)]


def _authors(item: Item) -> tuple[str, ...]:
    """Version 1 has one `author`, and version 1.1 a list of `authors`."""
    return author_names(field(one, "name") for one in _objects(item.get("authors") or item.get("author")))
