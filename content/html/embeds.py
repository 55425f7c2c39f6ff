"""The addresses of embedded players and pages, which an article keeps as plain links."""

import re

from selectolax.lexbor import LexborNode

from .images import LARGEST_ICON, is_at_most
from .links import Resolver

_NOT_CONTENT = re.compile(
    r"doubleclick|googlesyndication|googletagmanager|adsystem|[/.]ads?[/.]|/plugins/(?:like|share|page|comments)"
    r"|(?:tweet|follow)_button|newsletter|subscribe|signup",
    re.I,
)
# A player's address, and the address of the page that shows the same video.
_PLAYERS = (
    (
        re.compile(r"https?://(?:www\.)?youtube(?:-nocookie)?\.com/embed/(?!videoseries)([\w-]+).*"),
        r"https://www.youtube.com/watch?v=\1",
    ),
    (re.compile(r"https?://player\.vimeo\.com/video/(\d+)(?!.*\bh=).*"), r"https://vimeo.com/\1"),
)


def embedded_address(node: LexborNode, resolver: Resolver) -> str | None:
    """What an `iframe`, `embed`, `video` or `audio` element shows, unless it is an advert, a button or a tracker."""
    references = [node.attrs.get(name) for name in ("data-src", "data-lazy-src", "src")]
    if node.tag in ("video", "audio"):
        references += (child.attrs.get("src") for child in node.iter() if child.tag == "source")
    elif is_at_most(node, LARGEST_ICON):
        return None
    address = next(filter(None, map(resolver.resolve, references)), None)
    return None if not address or _NOT_CONTENT.search(address) else page_of_player(address)


def page_of_player(address: str) -> str:
    for player, page in _PLAYERS:
        if match := player.fullmatch(address):
            return match.expand(page)
    return address
