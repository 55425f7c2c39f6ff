"""From a row's named fields to a record. Formats differ in their names for a field far more than in its meaning."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from ...common.addresses import as_typed, key_of, parse
from ...common.dates import parse_date
from ...common.errors import BadInput, TooLarge
from ..ratings import LIKE, check_stars
from .day_month import month_first
from .details import as_list, details_in
from .records import ImportedPage, ImportedSource, Markup, Record, Skip, Vote, text_of, title_of

STARRED = 5
MAX_NOTE_LENGTH = 10_000
SHORTEST_COPY = 200
"""A link with this many characters of saved text is not fetched, so that the text outlasts its site."""

# For each field, its names in order of preference, as `plain_name` spells them.
ADDRESS = ("url", "href", "link", "address", "uri", "webaddress", "pageurl")
RATING = ("rating", "stars", "myrating")
TITLE = ("title", "name", "description")
_NOTES = ("excerpt", "extended", "description", "selection", "note", "notes", "highlights", "annotations")
_TAGS = ("tags", "labels")
_CONTENT = ("content", "htmlcontent", "textcontent")
_PUBLISHED = ("published", "publishedat", "datepublished")
_DATE = ("ratedat", "timeadded", "adddate", "timestamp", "savedat", "importdate", "created", "createdat")
_DATE += ("creationdate", "time", "dateadded", "added", "date")
_ALL_DATES = frozenset(_DATE + _PUBLISHED)
_STAR = ("favorite", "favourite", "favorited", "favourited", "isfav", "starred", "isstarred")
_YES = frozenset(
    {"true", "yes", "y", "1", "1.0", "1,0", "x", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro"}
)

_SCALE = re.compile(r" ?(/ ?5|stars?)$", re.IGNORECASE)
_SERIAL_DATE = re.compile(r"[3-6][0-9]{4}([.,][0-9]+)?")  # A spreadsheet's count of days, from 1982 to 2091.
_SERIAL_OF_1970 = 25_569
_LETTERS = re.compile(r"(?<![^\W_])[^\W\d_]{2,}(?![^\W_])")
_PAGE_SUFFIX = re.compile(r"(/index)?\.(s?html?|php|aspx?|jsp|pdf)$", re.IGNORECASE)

_MARKUP = re.compile(r"<(/\w+>|(br|p|img)\b)|&#?\w+;", re.IGNORECASE)
_NOT_SAVED = re.compile(r"wallabag can.{1,6}t retrieve contents|^Your link is being saved")

Fields = dict[str, Any]
Rows = Iterable[tuple[int, Fields | BadInput]]
"""Each row's number, with its fields or with the reason why it has none."""


@lru_cache(maxsize=1000)
def plain_name(name: str) -> str:
    """`Time added`, `TIME_ADDED` and `timeAdded` are one name."""
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")


def fields_of(value: object) -> Fields | BadInput:
    if not isinstance(value, dict):
        return BadInput("Not a JSON object")
    return {plain_name(name): field for name, field in value.items()}


def objects(values: object) -> list[tuple[int, Fields | BadInput]]:
    """The rows of a JSON list."""
    return list(enumerate(map(fields_of, as_list(values)), 1))


def each(rows: Rows, read: Callable[[int, Fields], Record], day_first: bool | None = None) -> Iterator[Record]:
    """A record for every row. One that cannot be read is skipped, with the reason."""
    for number, fields in month_first(rows, _ALL_DATES, day_first):
        if isinstance(fields, BadInput):
            yield Skip(number, str(fields))
            continue
        try:
            yield read(number, fields)
        except TooLarge:
            raise
        except BadInput as error:
            yield Skip(number, str(error), title_of(first(fields, TITLE) or first(fields, ADDRESS)))


def _address_in(fields: Fields) -> str:
    """Checked no further than needed here, since making its key checks it."""
    if not (address := first(fields, ADDRESS)):
        raise BadInput("No address")
    return address if address.startswith(("http://", "https://")) else as_typed(address)


def page(row: int, fields: Fields) -> ImportedPage:
    """A public page that comes with its text."""
    url = _address_in(fields)
    if wrong := [name for name in ("text", "html") if not isinstance(fields.get(name), str | None)]:
        raise BadInput(f'"{wrong[0]}" is not a string')
    title, text, html = title_of(fields.get("title")), text_of(fields.get("text")), text_of(fields.get("html"))
    published, details = date_in(fields, _PUBLISHED), details_in(fields)
    return ImportedPage(row, url, key_of(url, fragment=True), title, text, html, published=published, details=details)


def link(row: int, fields: Fields) -> ImportedPage:
    """Something that a person saved, starred or rated, with any copy of it that their program kept."""
    url = _address_in(fields)
    title = title_of(first(fields, TITLE))
    notes = [note for name in _NOTES if name in fields and (note := _note(fields[name])) and title_of(note) != title]
    notes += [tags for name in _TAGS if name in fields and (tags := _tags(fields[name]))]
    if not title or title == url or title.startswith(("http://", "https://")):
        title = title_from(url)
    starred = is_yes(fields, _STAR) or first(fields, ("folder",)).lower() in ("starred", "liked")
    if rating := first(fields, RATING):
        vote = Vote(stars_in(rating), is_yes(fields, ("imported",)), date_in(fields, _DATE))
    else:
        vote = Vote(STARRED if starred else LIKE, True, date_in(fields, _DATE))
    saved = ImportedPage(row, url, key_of(url, fragment=bool(rating)), title, kind="bookmark", private=True, vote=vote)
    saved.notes, saved.starred = "\n\n".join(notes)[:MAX_NOTE_LENGTH], starred
    saved.published, saved.details = date_in(fields, _PUBLISHED), details_in(fields)
    if (copy := first(fields, _CONTENT)) and not (len(copy) < 1000 and _NOT_SAVED.search(copy)):
        if _MARKUP.search(copy) and copy != first(fields, ("textcontent",)):
            saved.html, saved.markup = copy, Markup.FRAGMENT
        else:
            saved.text = copy
        saved.kind = "article" if len(copy) >= SHORTEST_COPY else "bookmark"
    return saved


def source(row: int, fields: Fields) -> ImportedSource:
    if not (address := first(fields, ADDRESS)):
        raise BadInput("No address")
    address = re.sub(r"^feed:(?=https?:)", "", re.sub(r"^feed://", "http://", address, flags=re.IGNORECASE))
    title, folder = title_of(first(fields, ("title", "name"))), title_of(fields.get("folder"))
    return ImportedSource(row, as_typed(address), title or None, folder or None)


def title_from(address: str) -> str:
    """The words of the path, else the site. The query and any password are left out, as they may be secret."""
    url = parse(address)
    words = _LETTERS.findall(_PAGE_SUFFIX.sub("", unquote(url.pathname)))
    return title_of(" ".join(words)) or url.hostname.removeprefix("www.")


def date_in(fields: Fields, names: Iterable[str]) -> int | None:
    text = first(fields, names)
    if _SERIAL_DATE.fullmatch(text):
        return round((float(text.replace(",", ".")) - _SERIAL_OF_1970) * 86_400)
    return parse_date(text) if text else None


def first(fields: Fields, names: Iterable[str]) -> str:
    """The text of the first of these fields that has any."""
    for name in names:
        if name in fields and (text := text_of(fields[name]).strip()):
            return text
    return ""


def is_yes(fields: Fields, names: Iterable[str]) -> bool:
    return first(fields, names).lower() in _YES


def _texts(value: object) -> list[str]:
    """Of a text, or of a list of texts or of objects such as tags and annotations."""
    texts = []
    for one in as_list(value):
        texts += [one.get(name) for name in ("name", "label", "quote", "text")] if isinstance(one, dict) else [one]
    return list(filter(None, map(text_of, texts)))


def _note(value: object) -> str:
    return ", ".join(_texts(value)).replace("\r\n", "\n").strip() if value else ""


def _tags(value: object) -> str:
    return ", ".join(filter(None, (tag.strip(" \"'[]") for tag in re.split("[,;|]", ",".join(_texts(value))))))


def stars_in(text: str) -> int:
    if set(filled := text.rstrip("☆")) in ({"★"}, {"⭐"}, {"*"}):
        return check_stars(len(filled))
    with suppress(ValueError):
        if (number := float(_SCALE.sub("", text).replace(",", "."))).is_integer():
            return check_stars(int(number))
    return check_stars(text)
