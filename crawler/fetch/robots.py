"""robots.txt, and the `X-Robots-Tag` header."""

import re

from protego import Protego

from ...common.dates import DAY

AGENT = "Likelier"
ROBOTS_LIFE = DAY
MAX_CRAWL_DELAY = DAY

_VALUED = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_WITH_VALUE = re.compile(rf"({'|'.join(_VALUED)})\s*:\s*\S*")


class Rules:
    """One origin's robots.txt, as it applies to us."""

    def __init__(self, text: str) -> None:
        self._parsed = Protego.parse(text)
        delay = self._parsed.crawl_delay(AGENT) or 0
        self.delay = min(delay, MAX_CRAWL_DELAY) if delay > 0 else 0.0
        self.sitemaps = list(self._parsed.sitemaps)

    def allow(self, address: str) -> bool:
        return self._parsed.can_fetch(address, AGENT)


def tag_directives(header: str) -> set[str]:
    """The directives that are meant for everyone or for us. `googlebot: noindex` is meant for another."""
    found, ours = set(), True
    for part in header.lower().split(","):
        if (named := re.match(r"\s*([\w-]+)\s*:(.*)", part)) and named[1] not in _VALUED:
            ours, part = named[1] == AGENT.lower(), named[2]
        if ours:
            found.update(_WITH_VALUE.sub("", part).split())
    return found | {"noindex", "nofollow"} if "none" in found else found
