"""Writing OPML and Atom."""

import re
import uuid
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import urlencode
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...common.addresses import parse
from ...common.dates import iso

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_RATING_LINKS = {5: "Love it", 4: "Like it", 1: "Not for me"}


class Pick(NamedTuple):
    page_id: int
    at: int
    url: str
    title: str
    excerpt: str
    reason: str


def opml(sources: Iterable[tuple[str, str | None]]) -> bytes:
    """An outline for each address and title. A site is listed like a feed, as feed readers find a site's feed."""
    root = Element("opml", version="2.0")
    _add(_add(root, "head"), "title", "Likelier sources")
    body = _add(root, "body")
    for url, title in sources:
        _add(body, "outline", type="rss", text=title or url, title=title or url, xmlUrl=url)
    return _document(root)


def atom(profile: str, picks: Sequence[Pick], *, secret: str, home: str, address: str) -> bytes:
    """`home` is the web app's address, ending in a slash. Ids are made from the secret, and do not reveal it."""
    feed_id = uuid.uuid5(uuid.NAMESPACE_URL, secret)
    root = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(root, "id", feed_id.urn)
    _add(root, "title", "Likelier picks" if profile == "default" else f"Likelier picks for {profile}")
    _add(root, "updated", iso(max((pick.at for pick in picks), default=0)))
    _add(_add(root, "author"), "name", "Likelier")
    _add(root, "link", rel="self", href=address)
    _add(root, "link", rel="alternate", href=home)
    places: dict[int, int] = {}
    for pick in picks:
        # Readers sort by date, so each of a day's picks is a second older than the better one before it.
        places[pick.at] = places.get(pick.at, -1) + 1
        when = iso(pick.at - places[pick.at])
        entry = _add(root, "entry")
        _add(entry, "id", uuid.uuid5(feed_id, str(pick.page_id)).urn)
        _add(entry, "title", pick.title or pick.url)
        _add(entry, "link", rel="alternate", href=parse(pick.url).href)
        _add(entry, "published", when)
        _add(entry, "updated", when)
        _add(entry, "content", _content(profile, pick, home), type="html")
    return _document(root)


def _content(profile: str, pick: Pick, home: str) -> str:
    links = []
    for stars, label in _RATING_LINKS.items():
        query = urlencode({"profile": profile, "url": pick.url, "stars": stars})
        links.append(f'<a href="{escape(f"{home}confirm?{query}")}">{label}</a>')
    paragraphs = [escape(pick.excerpt), pick.reason and f"<em>{escape(pick.reason)}</em>", " · ".join(links)]
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs if paragraph)


def _add(parent: Element, tag: str, content: str | None = None, /, **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: _NOT_XML.sub(" ", value) for name, value in attributes.items()})
    element.text = content and _NOT_XML.sub(" ", content)
    return element


def _document(root: Element) -> bytes:
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True) + b"\n"
