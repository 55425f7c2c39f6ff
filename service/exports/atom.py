"""Writing an Atom feed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ...common.dates import iso
from .feed_items import FeedItem
from .xml_writer import add_element, serialize


class AtomEntry(NamedTuple):
    id: str
    item: FeedItem
    categories: Sequence[Mapping[str, str]] = ()
    """The attributes of each."""


def atom(feed_id: str, title: str, entries: Sequence[AtomEntry], *, home: str, address: str) -> bytes:
    root = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    add_element(root, "id", feed_id)
    add_element(root, "title", title)
    add_element(root, "updated", iso(max((entry.item.date for entry in entries), default=0)))
    add_element(add_element(root, "author"), "name", "Likelier")
    add_element(root, "link", rel="self", href=address)
    add_element(root, "link", rel="alternate", href=home)
    for entry in entries:
        _add_entry(add_element(root, "entry"), *entry)
    return serialize(root)


def _add_entry(entry: Element, entry_id: str, item: FeedItem, categories: Sequence[Mapping[str, str]]) -> None:
    page = item.page
    add_element(entry, "id", entry_id)
    add_element(entry, "title", item.title)
    add_element(entry, "link", rel="alternate", href=item.url)
    if page.enclosure:
        media_type = {"type": page.enclosure.type} if page.enclosure.type else {}
        add_element(entry, "link", rel="enclosure", href=page.enclosure.url, **media_type)
    for author in page.authors or [page.source_title or page.site]:
        add_element(add_element(entry, "author"), "name", author)
    for attributes in categories:
        add_element(entry, "category", **attributes)
    add_element(entry, "published", iso(item.date))
    add_element(entry, "updated", iso(item.date))
    add_element(entry, "content", item.html, type="html")
