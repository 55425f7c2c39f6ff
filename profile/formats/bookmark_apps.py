"""The JSON exports of browsers, bookmark managers and read-later apps, where their rows need rearranging."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from . import fields
from .details import as_list
from .fields import Fields, Rows
from .records import ImportedPage, ParsedFile, Record, text_of

Attachment = Callable[[str], str]
"""The text of another file in the same ZIP, by its path from this one. It is empty if there is no such file."""

_WINDOWS_EPOCH = 11_644_473_600


def read_browser(document: dict[str, Any]) -> ParsedFile:
    """Chrome's own file, or a Firefox backup."""
    return ParsedFile("bookmarks", fields.each(fields.objects(list(_browser_tree(document))), fields.link))


def _browser_tree(document: dict[str, Any]) -> Iterator[dict[str, Any]]:
    roots = document.get("roots")
    waiting = list(roots.values())[::-1] if isinstance(roots, dict) else [document]
    while waiting:
        if not isinstance(node := waiting.pop(), dict):
            continue
        if isinstance(node.get("children"), list):
            waiting += node["children"][::-1]
        elif "url" in node or "uri" in node:
            if re.fullmatch("[0-9]{17}", microseconds := text_of(node.get("date_added"))):
                node["date_added"] = int(microseconds[:-6]) - _WINDOWS_EPOCH
            yield node


def read_karakeep(rows: Rows) -> ParsedFile:
    return ParsedFile("karakeep", fields.each(rows, _karakeep_bookmark))


def _karakeep_bookmark(row: int, bookmark: Fields) -> ImportedPage:
    """The address is inside `content`, which for a note or an uploaded file has none."""
    content = fields.fields_of(bookmark.get("content"))
    own = {name: value for name, value in bookmark.items() if value}
    return fields.link(row, content | own if isinstance(content, dict) else own)


def read_linkwarden(document: dict[str, Any]) -> ParsedFile:
    return ParsedFile("linkwarden", _linkwarden_records(document))


def _linkwarden_records(document: dict[str, Any]) -> Iterator[Record]:
    """Links are listed by collection. Pinned ones are listed again, and may be in other people's collections."""
    collections = _objects(document.get("collections"))
    links = [link for collection in collections for link in _objects(collection.get("links"))]
    pinned = {text_of(link.get("url")): link for link in _objects(document.get("pinnedLinks"))}
    own = {text_of(link.get("url")) for link in links}
    links += [link for url, link in pinned.items() if url not in own]
    starred = [link | {"starred": text_of(link.get("url")) in pinned or bool(link.get("pinnedBy"))} for link in links]
    yield from fields.each(fields.objects(starred), fields.link)
    feeds = [
        feed | {"folder": collection.get("name")}
        for collection in collections
        for feed in _objects(collection.get("rssSubscriptions"))
    ]
    yield from fields.each(enumerate(feeds, len(links) + 1), fields.source)


def _objects(values: object) -> list[dict[str, Any]]:
    return [value for value in as_list(values) if isinstance(value, dict)]


def read_omnivore(rows: Rows, attachment: Attachment) -> ParsedFile:
    """One `metadata` file. Each article's text and highlights are files of their own, named after its slug."""

    def article(row: int, item: Fields) -> ImportedPage:
        slug = text_of(item.get("slug"))
        saved = {"content": attachment(f"content/{slug}.html"), "highlights": attachment(f"highlights/{slug}.md")}
        return fields.link(row, item | saved)

    return ParsedFile("omnivore", fields.each(rows, article))
