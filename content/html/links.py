"""The addresses that a page leads to."""

import re
from functools import lru_cache

from ada_url import join_url
from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...common.errors import TooLarge

MAX_LINKS = 50_000
MAX_ADDRESS_LENGTH = 4_000  # a longer link or base is ignored
_CONTENT_LINKS = 200  # how many of the content's links are moved to the front

_SITE = re.compile(r"(?:https?:)?//(?:www\.)?([^/?#]*)", re.I)
_FOLLOWED = ", ".join(f'{tag}[href]:not([href^="#"], [rel*=nofollow i])' for tag in ("a", "area"))
_FEED_TYPES = frozenset(("application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json"))


class Resolver:
    """Makes a page's references absolute, against its `<base href>` and its final address."""

    def __init__(self, tree: LexborHTMLParser, url: str) -> None:
        bases = (href for base in tree.tags("base") if (href := base.attrs.get("href")))
        self.url = _join(url, url)
        self._base = _join(url, next(bases, url)) or url
        self._root = _join(self._base, "/") or self._base

    def resolve(self, reference: str | None) -> str | None:
        """Return the http(s) address without its fragment, or None if it is no such address."""
        if not reference or len(reference) > MAX_ADDRESS_LENGTH:
            return None
        # A site's menus are on all of its pages. Where the page's own path plays no part, the answer is remembered.
        return _join(self._root if reference.startswith(("/", "http://", "https://")) else self._base, reference)


def page_links(tree: LexborHTMLParser, content: LexborNode, resolver: Resolver) -> tuple[str, ...]:
    """Return the distinct links that may be followed, with those of the content first."""
    anchors = tree.css(_FOLLOWED)
    if len(anchors) > MAX_LINKS:
        raise TooLarge(f"The page has more than {MAX_LINKS:,} links")
    first = content.css(_FOLLOWED)[:_CONTENT_LINKS] if content.tag != "body" else []
    references = [anchor.attrs["href"] for anchor in first + anchors]
    if tree.body is None:
        references += (frame.attrs.get("src") for frame in tree.tags("frame"))
    targets = dict.fromkeys([reference.partition("#")[0] for reference in references if reference])
    return tuple(dict.fromkeys(filter(None, map(resolver.resolve, targets))))


def declared_links(tree: LexborHTMLParser, resolver: Resolver) -> tuple[str | None, tuple[str, ...]]:
    """Return the page's canonical address and the feeds that it advertises."""
    canonical, feeds = None, []
    for link in tree.css("link:is([rel~=canonical i], [rel~=alternate i][type], [rel~=feed i])"):
        attributes = link.attrs
        relations = attributes.sget("rel").lower().split()
        media_type = attributes.sget("type").partition(";")[0].strip().lower()
        if "canonical" in relations:
            canonical = canonical or resolver.resolve(attributes.get("href"))
        elif "feed" in relations or media_type in _FEED_TYPES or _is_json_feed(media_type, attributes.sget("href")):
            feeds.append(resolver.resolve(attributes.get("href")))
    return canonical, tuple(dict.fromkeys(filter(None, feeds)))


def leads_off_site(reference: str, url: str) -> bool:
    """Say whether a link on the page at `url` names another site."""
    return bool(site := _SITE.match(reference)) and site[1].lower() not in url


def _is_json_feed(media_type: str, reference: str) -> bool:
    # JSON Feed 1.0 has no type of its own, and many sites advertise their API in the same way.
    return media_type == "application/json" and "feed" in reference.lower() and "/wp-json/" not in reference


@lru_cache(4096)
def _join(base: str, reference: str) -> str | None:
    try:
        address = join_url(base, reference)
    except ValueError:
        return None
    address = address.partition("#")[0]
    return address if address.startswith(("http://", "https://")) and len(address) <= MAX_ADDRESS_LENGTH else None
