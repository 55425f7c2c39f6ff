"""Writing sources as OPML."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from .xml_writer import add_element, serialize


def opml(sources: Iterable[tuple[str, str | None]]) -> bytes:
    """An outline for each address and title. A site is listed like a feed, as feed readers find a site's feed."""
    root = Element("opml", version="2.0")
    add_element(add_element(root, "head"), "title", "Likelier sources")
    body = add_element(root, "body")
    for url, title in sources:
        add_element(body, "outline", type="rss", text=title or url, title=title or url, xmlUrl=url)
    return serialize(root)
