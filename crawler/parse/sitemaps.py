"""Sitemaps: XML, an index of others, or one address a line."""

from ...common.dates import parse_date
from ...common.errors import TooLarge
from ..urls.scope import resolved
from . import xmltree
from .entries import FeedEntry, UrlList
from .xmltree import name_of, text_of

MAX_ADDRESSES = 200_000
"""Four times what the sitemap protocol allows in one file."""


def read_xml_sitemap(text: str, url: str) -> UrlList:
    root = xmltree.parse(text)
    _check_count(len(root))
    entries = []
    for item in root:
        fields = {name_of(child): child for child in reversed(item)}
        location = text_of(fields["loc"]) if "loc" in fields else (item.text or "").strip()
        if address := resolved(location, url):
            entries.append(
                FeedEntry(address, updated=parse_date(when) if (when := text_of(fields.get("lastmod"))) else None)
            )
    entries.sort(key=lambda entry: -(entry.updated or 0))
    return UrlList("index" if name_of(root) == "sitemapindex" else "sitemap", entries)


def read_text_sitemap(text: str, url: str) -> UrlList | None:
    """None unless at least half of the lines are addresses."""
    lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
    links = [line for line in lines if line[:8].lower().startswith(("http://", "https://"))]
    if not links or 2 * len(links) < len(lines):
        return None
    _check_count(len(links))
    return UrlList("sitemap", [FeedEntry(address) for link in links if (address := resolved(link, url))])


def _check_count(count: int) -> None:
    if count > MAX_ADDRESSES:
        raise TooLarge(f"The sitemap has more than {MAX_ADDRESSES:,} addresses")
