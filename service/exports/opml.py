"""Writing sources as OPML."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from ...profile.formats.records import FOLDER_SEPARATOR
from .xml_writer import add_element, serialize


def opml(sources: Iterable[tuple[str, str | None, str | None]]) -> bytes:
    """An outline for each address, title and folder. A site is listed like a feed, as readers find a site's feed."""
    root = Element("opml", version="2.0")
    add_element(add_element(root, "head"), "title", "Likelier sources")
    outlines: dict[tuple[str, ...], Element] = {(): add_element(root, "body")}
    for url, title, folder in sources:
        path = tuple(folder.split(FOLDER_SEPARATOR)) if folder else ()
        for depth, name in enumerate(path):
            if path[: depth + 1] not in outlines:
                outlines[path[: depth + 1]] = add_element(outlines[path[:depth]], "outline", text=name, title=name)
        add_element(outlines[path], "outline", type="rss", text=title or url, title=title or url, xmlUrl=url)
    return serialize(root)
