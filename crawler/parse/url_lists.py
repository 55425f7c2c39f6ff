"""Telling feeds and sitemaps from each other, and from web pages."""

import gzip
import io
import zlib

from ...common.errors import BadInput, TooLarge
from ...content.readers import Resource
from ..fetch.http import MAX_CATALOGUE_BYTES
from ..fetch.problems import UNDECODABLE, too_large
from . import feeds, sitemaps, xmltree
from .entries import UrlList


def read_url_list(resource: Resource) -> UrlList | None:
    """None unless it is a feed or a sitemap, gzipped or not. Raises BadInput for one that cannot be read."""
    if resource.data.startswith(b"\x1f\x8b"):
        resource = Resource(_gunzipped(resource.data), resource.url, resource.content_type)
    text, url = resource.text, resource.url
    if text[:100].lstrip().startswith("{"):
        return feeds.read_json_feed(text, url)
    if name := xmltree.root_name(text):
        return (sitemaps.read_xml_sitemap if name in ("urlset", "sitemapindex") else feeds.read_xml_feed)(text, url)
    return None if resource.looks_like_html else sitemaps.read_text_sitemap(text, url)


def _gunzipped(data: bytes) -> bytes:
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_CATALOGUE_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise BadInput(UNDECODABLE.reason) from None
    if len(data) > MAX_CATALOGUE_BYTES:
        raise TooLarge(too_large(MAX_CATALOGUE_BYTES).reason)
    return data
