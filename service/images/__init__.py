"""The image proxy. Readers get pages' images from this server, so that no other site sees them.

An image's address is its page's id and a signature of where the image is. So it needs no log-in, and can stand only
for an image that a stored page shows.
"""

import functools
import logging
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from ...common.addresses import parse
from ...common.errors import BadInput, NotFound
from ...common.records import Page
from ...store import page_queries, sources
from ..context import Context
from ..signing import Signer
from . import formats
from .cache import ImageCache

MAX_IMAGE_BYTES = 10 * 10**6
FETCH_SECONDS = 15

_cache_in = functools.lru_cache(maxsize=8)(ImageCache)

log = logging.getLogger(__name__)


class Image(NamedTuple):
    data: bytes
    media_type: str


class Images:
    """In its methods, `home` is the web app's address or path, ending in a slash."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._signer = Signer(context.db, "image")

    def picture(self, page: Page, home: str) -> str | None:
        """The address on this server of the page's own picture, if it has one."""
        return self._address(page, page.image, home) if page.image else None

    def article(self, page: Page, home: str) -> str:
        """The page's `html`, with its images on this server."""
        if not page.html or "<img" not in page.html:
            return page.html or ""
        tree = _parsed(page.html)
        for image in tree.css("img[src]"):
            image.attrs["src"] = self._address(page, image.attrs.sget("src"), home)
            image.attrs["loading"] = "lazy"
        return (tree.body and tree.body.inner_html) or ""

    def get(self, page_id: int, signature: str) -> Image:
        """The image behind an address, from the cache or else from its site."""
        if page := page_queries.by_id(self._context.db, [page_id], html=True).get(page_id):
            for url in _addresses_in(page):
                if self._signer.verify(f"{page_id} {url}", signature):
                    return self._load(url, self._private_host(page))
        raise NotFound("There is no image at this address")

    def _address(self, page: Page, url: str, home: str) -> str:
        return f"{home}images/{page.id}/{self._signer.sign(f'{page.id} {url}')}"

    def _private_host(self, page: Page) -> str | None:
        """The one host that may be at a private address: that of the page's source, if the owner allowed it."""
        source = sources.get(self._context.db, page.source_id) if page.source_id else None
        return parse(source.url).host if source and source.allow_private else None

    def _load(self, url: str, private_host: str | None) -> Image:
        cache, key = _cache_in(self._context.store.folder / "images"), f"{private_host} {url}"
        if (data := cache.get(key)) is None:
            cache.put(key, data := _fetch(url, private_host))
        if media_type := formats.media_type(data):
            return Image(data, media_type)
        raise NotFound("The image could not be fetched from its site")


def _parsed(html: str) -> LexborHTMLParser:
    return LexborHTMLParser(f"<!doctype html><body>{html}")


def _addresses_in(page: Page) -> list[str]:
    inside = [image.attrs.sget("src") for image in _parsed(page.html or "").css("img[src]")]
    return [page.image, *inside] if page.image else inside


def _fetch(url: str, private_host: str | None) -> bytes:
    """No bytes if the address gives no image."""
    from ...crawler.fetch.download import download

    try:
        fetched = download(
            url, max_bytes=MAX_IMAGE_BYTES, accept=formats.ACCEPT, private_host=private_host, seconds=FETCH_SECONDS
        )
    except BadInput as error:
        log.info("An image could not be fetched: %s", error)
        return b""
    return fetched.data if formats.media_type(fetched.data) else b""
