"""Judging addresses by their look: which are in a source's scope, and which are unlikely to be reading."""

import re
from collections.abc import Sequence

from ada_url import URL

from ...common.addresses import key_of
from ...common.errors import BadInput
from .parsed import Address, parse

MAX_FEEDS = 2

_FILE = re.compile(
    r"\.(ps|epub|docx?|xlsx?|pptx?|od[tsp]|png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|mp[34]|m4[av]|og[gv]|opus|wav"
    r"|flac|webm|mov|avi|mkv|zip|t?gz|bz2|xz|zst|7z|rar|tar|exe|msi|dmg|iso|apk|deb|rpm|whl|jar|woff2?|ttf)$",
    re.IGNORECASE,
)
_LIKELY_TRAP = re.compile(
    r"/(tags?|categor(y|ies)|labels?|authors?|archives?|calendars?|cal|events|search|page|print|share|feed)(/?$|/\d+/?$)"
    r"|/(tags?|categor(y|ies)|labels?|authors?|calendars?|cal|search|page)/"
    r"|/(19|20)\d\d([/-]\d\d?){0,2}/?(\?|$)|(?P<loop>(/[^/]+){1,2})(?P=loop){2}"
    r"|[?&](page[d]?|pg|start|offset|from|sort\w*|order\w*|filter\w*|date|year|month|week|day|tag|q|s|sid|sess\w*"
    r"|view|print|share|replytocom|action|oldid|diff)=|\?.*&.*&",
    re.IGNORECASE,
)
_SESSION = re.compile(r"(sid|s|sess\w*|oscsid|zenid|cfid|cftoken)=[0-9a-z-]{16,}", re.IGNORECASE)
_BUTTON = re.compile(r"[?&](replytocom=\d|like_comment=\d|share=[a-z-]+(&|$)|add-to-cart=\d)")
_FEED_LINK = re.compile(r"/((feed|rss|atom)(/|\.xml|\.json|\.php)?|index\.xml|[^/]+\.(rss|atom))$", re.IGNORECASE)
_FEED_ADDRESS = re.compile(
    r"(/(feed|rss2?|atom)(/|\.json|\.php|\.aspx?)?|\.(xml|rss|atom|rdf))(\?|$)|[?&](feed=|(format|type)=(rss|atom))",
    re.IGNORECASE,
)
_HOME = re.compile(r"/((index|default|home)\.\w+)?", re.IGNORECASE)
_AMP = re.compile(r"[/.?&_-]amp([/.=&]|$)", re.IGNORECASE)


def resolved(link: str | None, base: str) -> str | None:
    """The web address that a link stands for, if any."""
    try:
        return parse(URL(link.strip(), base).href).href if link and link.strip() else None
    except (ValueError, BadInput):
        return None


def place_of(url: Address) -> str:
    return url.host.removeprefix("www.") + url.pathname


def in_scope(url: Address, scope: str | None) -> bool:
    return scope is None or (place_of(url) + "/").startswith(scope)


def scope_of(address: str, links: Sequence[str]) -> str:
    """The host and folder of a site's first page. `/blog` is itself the folder if the page links to anything in it."""
    place = place_of(parse(address))
    if not place.endswith("/") and any(f"{place}/" in link and not link.endswith(f"{place}/") for link in links):
        return f"{place}/"
    return place[: place.rindex("/") + 1]


def scope_after_redirect(asked: str, reached: str, links: Sequence[str]) -> str:
    """A folder that redirects into a subfolder keeps its scope, unless the links stay there, as in `/en/latest/`."""
    wide, narrow = place_of(parse(asked)), scope_of(reached, links)
    if not (wide.endswith("/") and narrow.startswith(wide)):
        return narrow
    return narrow if 2 * sum(narrow in link for link in links) >= sum(wide in link for link in links) else wide


def is_home(address: str) -> bool:
    url = parse(address)
    return not url.search and bool(_HOME.fullmatch(url.pathname))


def is_folder(address: str) -> bool:
    return is_home(address) or parse(address).pathname.endswith("/")


def looks_like_feed(address: str) -> bool:
    url = parse(address)
    place = url.pathname + url.search
    return bool(_FEED_ADDRESS.search(place)) and "sitemap" not in place.lower()


def looks_like_page(address: str) -> bool:
    """Whether it is plainly a web page or a sitemap."""
    path = parse(address).pathname.lower()
    return is_home(address) or path.endswith((".html", ".htm", ".pdf")) or "sitemap" in path


def last_segment(address: str) -> str:
    """The part of a path that names the page. It is the same in a site's other languages, versions and views."""
    return key_of(address).partition("?")[0].partition("/")[2].rpartition("/")[2]


def is_amp(address: str) -> bool:
    return bool(_AMP.search(address))


def is_file(url: Address) -> bool:
    """A colon or a query marks a page about a file, such as a wiki's."""
    return bool(_FILE.search(url.pathname)) and not url.search and ":" not in url.pathname


def is_pdf(url: Address) -> bool:
    return url.pathname.lower().endswith(".pdf")


def is_likely_trap(url: Address) -> bool:
    """Whether it looks like paging, a calendar, a tag list, another view of a page, or a path that loops."""
    return bool(_LIKELY_TRAP.search((url.pathname + url.search)[:500]))


def is_button(url: Address) -> bool:
    """Whether it replies to, shares or buys what a page shows. A blog has one for each comment."""
    return bool(url.search and _BUTTON.search(url.search))


def without_session(url: Address) -> Address:
    parts = url.search[1:].split("&")
    kept = [part for part in parts if not _SESSION.fullmatch(part)]
    if len(kept) == len(parts):
        return url
    return parse(url.href.partition("?")[0] + ("?" + "&".join(kept) if kept else ""))


def main_feeds(declared: Sequence[str], links: Sequence[str], scope: str) -> list[str]:
    """The feeds that a site's first page names, else those that it links to, without the feeds of comments."""
    linked = (link for link in links if _FEED_LINK.search(link) and scope.partition("/")[0] in link)
    return [feed for feed in declared or linked if "comment" not in feed.rpartition("//")[2].partition("/")[2]][
        :MAX_FEEDS
    ]
