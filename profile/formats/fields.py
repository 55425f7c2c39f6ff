"""From a row's named fields to a record. Formats differ in their names for a field far more than in its meaning."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import unquote

from ...common.addresses import as_typed, key_of, parse
from ...common.dates import parse_date
from ...common.errors import BadInput
from ..ratings import LIKE, check_stars
from .records import ImportedPage, Record, Skip, Vote, text_of, title_of

STARRED = 5
MAX_NOTE_LENGTH = 10_000

# For each field, its names in order of preference, as `plain_name` spells them.
ADDRESS = ("url", "href", "link", "address", "uri", "webaddress", "pageurl")
RATING = ("rating", "stars", "myrating")
_TITLE = ("title", "name", "description")
_NOTES = ("excerpt", "extended", "selection", "note", "notes", "highlights", "tags")
_DATE = ("ratedat", "timeadded", "adddate", "timestamp", "created", "createdat", "time", "dateadded", "date")
_STAR = ("favorite", "favourite", "starred", "isstarred")
_YES = frozenset({"true", "yes", "y", "1", "x", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro"})

_SCALE = re.compile(r" ?(/ ?5|stars?)$", re.IGNORECASE)
_SERIAL_DATE = re.compile(r"[3-6][0-9]{4}([.,][0-9]+)?")  # A spreadsheet's count of days, from 1982 to 2091.
_SERIAL_OF_1970 = 25_569
_LETTERS = re.compile(r"(?<![^\W_])[^\W\d_]{2,}(?![^\W_])")
_PAGE_SUFFIX = re.compile(r"(/index)?\.(s?html?|php|aspx?|jsp|pdf)$", re.IGNORECASE)

Fields = Mapping[str, Any]
T = TypeVar("T")


def plain_name(name: str) -> str:
    """`Time added`, `TIME_ADDED` and `timeAdded` are one name."""
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")


def fields_of(value: object) -> Fields:
    if not isinstance(value, dict):
        raise BadInput("Not a JSON object")
    return {plain_name(name): field for name, field in value.items()}


def each(rows: Iterable[tuple[int, T]], read: Callable[[int, T], Record]) -> Iterator[Record]:
    """A record for every row. One that cannot be read is skipped, with the reason."""
    for number, row in rows:
        try:
            yield read(number, row)
        except BadInput as error:
            yield Skip(number, str(error))


def _address_in(fields: Fields) -> str:
    """Checked no further than needed here, since making its key checks it."""
    if not (address := _first(fields, ADDRESS)):
        raise BadInput("No address")
    return address if address.startswith(("http://", "https://")) else as_typed(address)


def page(row: int, fields: Fields) -> ImportedPage:
    """A public page that comes with its text."""
    url = _address_in(fields)
    if wrong := [name for name in ("text", "html") if not isinstance(fields.get(name), str | None)]:
        raise BadInput(f'"{wrong[0]}" is not a string')
    title, text, html = title_of(fields.get("title")), text_of(fields.get("text")), text_of(fields.get("html"))
    published = date_in(fields, ("published",))
    return ImportedPage(row, url, key_of(url, fragment=True), title, text, "" if text.strip() else html, published)


def link(row: int, fields: Fields) -> ImportedPage:
    """Something that a person saved, starred or rated. Its notes and tags are its text until the page is fetched."""
    url = _address_in(fields)
    title = title_of(_first(fields, _TITLE))
    if not title or title == url or title.startswith(("http://", "https://")):
        title = title_from(url)
    notes = "\n\n".join(note for name in _NOTES if name in fields and (note := _note(name, fields[name])))
    rating = _first(fields, RATING)
    if rating:
        vote = Vote(stars_in(rating), _first(fields, ("imported",)).lower() in _YES, date_in(fields, _DATE))
    else:
        starred = _first(fields, _STAR).lower() in _YES or _first(fields, ("folder",)).lower() in ("starred", "liked")
        vote = Vote(STARRED if starred else LIKE, True, date_in(fields, _DATE))
    key = key_of(url, fragment=bool(rating))
    return ImportedPage(row, url, key, title, notes[:MAX_NOTE_LENGTH], kind="bookmark", private=True, vote=vote)


def title_from(address: str) -> str:
    """The words of the path, else the site. The query and any password are left out, as they may be secret."""
    url = parse(address)
    words = _LETTERS.findall(_PAGE_SUFFIX.sub("", unquote(url.pathname)))
    return title_of(" ".join(words)) or url.hostname.removeprefix("www.")


def date_in(fields: Fields, names: Iterable[str]) -> int | None:
    text = _first(fields, names)
    if _SERIAL_DATE.fullmatch(text):
        return round((float(text.replace(",", ".")) - _SERIAL_OF_1970) * 86_400)
    return parse_date(text) if text else None


def _first(fields: Fields, names: Iterable[str]) -> str:
    for name in names:
        if name in fields and (text := text_of(fields[name]).strip()):
            return text
    return ""


def _note(name: str, value: object) -> str:
    text = ", ".join(filter(None, map(text_of, value))) if isinstance(value, list) else text_of(value)
    if name == "tags":
        return ", ".join(filter(None, (tag.strip(" \"'[]") for tag in re.split("[,|]", text))))
    return text.replace("\r\n", "\n").strip()


def stars_in(text: str) -> int:
    if set(filled := text.rstrip("☆")) in ({"★"}, {"⭐"}, {"*"}):
        return check_stars(len(filled))
    with suppress(ValueError):
        if (number := float(_SCALE.sub("", text).replace(",", "."))).is_integer():
            return check_stars(int(number))
    return check_stars(text)
