"""Rows from a CSV or a JSON list that no known program wrote: finding their addresses, and what they stand for."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ...common.addresses import as_typed
from ...common.errors import BadInput
from . import fields
from .fields import Fields, Rows
from .records import ImportedSource, ParsedFile

SAMPLE_ROWS = 200

_ADDRESS = re.compile(r"\s*https?://\S+\s*", re.IGNORECASE)
_ABOUT_ADDRESS = re.compile("url|uri$|link|href|web|site|page|adres|addres|enlace|lien")
_NOT_THE_PAGE = re.compile("image|img|icon|thumb|cover|avatar|logo|picture|photo|preview|comments|enclosure|author")
_ABOUT_TITLE = re.compile("title|name$|headline|titel|titre|t[ií]tulo|titolo|tytuł|название|заголовок|标题")
_FEED_ADDRESS = ("feedurl", "xmlurl", "rssurl", "rss", "feed")
_CHANNEL = re.compile(r"https?://(?:www\.|m\.)?youtube\.com/channel/(UC[\w-]+)/?")
_CHANNEL_FEED = "https://www.youtube.com/feeds/videos.xml?channel_id="


def is_address(value: object, *, bare: bool = False) -> bool:
    """With `bare`, `example.org/post` is one too."""
    if not isinstance(value, str):
        return False
    try:
        return bool(as_typed(value) if bare else _ADDRESS.fullmatch(value))
    except BadInput:
        return False


def address_field(sample: Sequence[Fields]) -> str | None:
    """The field with the addresses: one that is named so, else the one that holds most of them and little else."""
    filled = Counter(name for row in sample for name, value in row.items() if value)
    addresses: dict[str, list[str]] = {}
    for name in filled:
        bare = bool(_ABOUT_ADDRESS.search(name))
        addresses[name] = [row[name] for row in sample if is_address(row.get(name), bare=bare)]
    named = [name for name in (*fields.ADDRESS, *_FEED_ADDRESS) if addresses.get(name)]
    others = [name for name in filled if 2 * len(addresses[name]) > filled[name] and may_be_the_page(name)]
    others.sort(key=lambda name: -len(set(addresses[name])))
    return next(iter(named + others), None)


def may_be_the_page(field: str) -> bool:
    return not _NOT_THE_PAGE.search(field.lower())


def is_named(field: str) -> bool:
    return field in (*fields.ADDRESS, *_FEED_ADDRESS)


def read(format: str, rows: Rows, sample: Sequence[Fields], address: str, day_first: bool | None = None) -> ParsedFile:
    """Saved links; or sources, if the addresses are those of feeds or of YouTube's channels."""
    names = list(dict.fromkeys(name for row in sample for name in row))
    titles = [name for name in names if name != address and _ABOUT_TITLE.search(name)]
    addresses = list(filter(None, (fields.first(row, [address]) for row in sample)))
    if addresses and all(map(_CHANNEL.fullmatch, addresses)) and set(names).isdisjoint(fields.RATING):
        # Takeout translates its header, but always has the title last.
        title = (titles or names)[-1]
        rows = _renamed(rows, address, None if title == address else title)
        return ParsedFile("youtube", fields.each(rows, _channel))
    rows = _renamed(rows, address, titles[0] if titles and set(names).isdisjoint(fields.TITLE[:2]) else None)
    if address in _FEED_ADDRESS:
        return ParsedFile(format, fields.each(rows, _feed))
    return ParsedFile(format, fields.each(rows, fields.link, day_first), is_guess=not is_named(address))


def _renamed(rows: Rows, address: str, title: str | None) -> Iterator[tuple[int, Fields | BadInput]]:
    for number, row in rows:
        if isinstance(row, dict):
            row["url"] = row.get(address) or fields.first(row, fields.ADDRESS if is_named(address) else ())
            if title:
                row["title"] = row.get(title)
        yield number, row


def _channel(row: int, channel: Fields) -> ImportedSource:
    if not (match := _CHANNEL.fullmatch(fields.first(channel, ["url"]))):
        raise BadInput("No channel's address")
    return fields.source(row, {"url": _CHANNEL_FEED + match[1], "title": channel.get("title")})


def _feed(row: int, feed: Fields) -> ImportedSource:
    folder = feed.get("folder") or feed.get("category")
    return fields.source(row, feed | {"folder": folder.get("title") if isinstance(folder, dict) else folder})
