"""A row's authors, picture, comments link and enclosure, in the shapes that programs write them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ...common.addresses import normalised
from ...common.dates import parse_duration
from ...common.errors import BadInput
from ...common.records import MAX_AUTHORS, Details, Enclosure
from .records import text_of, title_of

MAX_NAME_LENGTH = 200

_AUTHORS = ("authors", "author", "publishedby")
_IMAGES = ("image", "thumbnail", "previewpicture", "cover", "imageurl")
_ENCLOSURES = ("enclosure", "enclosures")
_NAMES = frozenset({*_AUTHORS, *_IMAGES, *_ENCLOSURES, "commentsurl"})
_NONE = Details()
_MEDIA_TYPE = re.compile(r"[\w.+-]{1,60}/[\w.+-]{1,60}", re.ASCII)


def details_in(fields: Mapping[str, Any]) -> Details:
    """Whatever is faulty is left out, since the page is still worth having."""
    if _NAMES.isdisjoint(fields):
        return _NONE
    authors = next(filter(None, (authors_in(fields.get(name)) for name in _AUTHORS)), ())
    image = next(filter(None, (web_address(fields.get(name)) for name in _IMAGES)), None)
    enclosures = (_enclosure(one) for name in _ENCLOSURES for one in as_list(fields.get(name)))
    return Details(authors, image, web_address(fields.get("commentsurl")), next(filter(None, enclosures), None))


def as_list(value: object) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    return [] if value is None else [value]


def authors_in(value: object) -> tuple[str, ...]:
    """From a list of names or of objects with a `name`, or from names with semicolons between them."""
    listed = value.split(";") if isinstance(value, str) else as_list(value)
    names = (title_of(one.get("name") if isinstance(one, dict) else one)[:MAX_NAME_LENGTH] for one in listed)
    return tuple(dict.fromkeys(filter(None, names)))[:MAX_AUTHORS]


def web_address(value: object) -> str | None:
    if text := text_of(value).strip():
        with suppress(BadInput):
            return normalised(text)
    return None


def _enclosure(value: object) -> Enclosure | None:
    """Feed readers also list a post's pictures as enclosures."""
    given = value if isinstance(value, dict) else {"url": value}
    media_type = text_of(given.get("type") or given.get("mime_type")).strip().lower()
    if media_type.startswith("image") or not (url := web_address(given.get("url") or given.get("href"))):
        return None
    seconds = parse_duration(text_of(given.get("seconds") or given.get("duration")))
    return Enclosure(url, media_type if _MEDIA_TYPE.fullmatch(media_type) else None, seconds)
