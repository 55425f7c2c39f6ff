"""Writing a profile's daily picks as an Atom feed."""

import uuid
from collections.abc import Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import urlencode
from xml.etree.ElementTree import Element

from ...common.addresses import parse
from ...common.dates import iso
from .xml_writer import add_element, serialize

_RATING_LINKS = {5: "Love it", 4: "Like it", 1: "Not for me"}


class Pick(NamedTuple):
    page_id: int
    at: int
    url: str
    title: str
    excerpt: str
    reason: str


def atom(profile: str, picks: Sequence[Pick], *, account: int, secret: str, home: str, address: str) -> bytes:
    """`home` is the web app's address, ending in a slash. Ids are made from the secret, and do not reveal it."""
    feed_id = uuid.uuid5(uuid.NAMESPACE_URL, secret)
    root = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    add_element(root, "id", feed_id.urn)
    add_element(root, "title", "Likelier picks" if profile == "default" else f"Likelier picks for {profile}")
    add_element(root, "updated", iso(max((pick.at for pick in picks), default=0)))
    add_element(add_element(root, "author"), "name", "Likelier")
    add_element(root, "link", rel="self", href=address)
    add_element(root, "link", rel="alternate", href=home)
    places: dict[int, int] = {}
    for pick in picks:
        # Readers sort by date, so each of a day's picks is a second older than the better one before it.
        places[pick.at] = places.get(pick.at, -1) + 1
        when = iso(pick.at - places[pick.at])
        entry = add_element(root, "entry")
        add_element(entry, "id", uuid.uuid5(feed_id, str(pick.page_id)).urn)
        add_element(entry, "title", pick.title or pick.url)
        add_element(entry, "link", rel="alternate", href=parse(pick.url).href)
        add_element(entry, "published", when)
        add_element(entry, "updated", when)
        add_element(entry, "content", _content(account, profile, pick, home), type="html")
    return serialize(root)


def _content(account: int, profile: str, pick: Pick, home: str) -> str:
    links = []
    for stars, label in _RATING_LINKS.items():
        query = urlencode({"account": account, "profile": profile, "url": pick.url, "stars": stars})
        links.append(f'<a href="{escape(f"{home}confirm?{query}")}">{label}</a>')
    paragraphs = [escape(pick.excerpt), pick.reason and f"<em>{escape(pick.reason)}</em>", " · ".join(links)]
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs if paragraph)
