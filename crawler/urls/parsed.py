"""Parsed addresses for the crawl, which asks for the same few parts of each many times over."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...common.addresses import normalised
from ...common.errors import BadInput

# Once an address is normalised, each of these signs has one meaning.
_PARTS = re.compile(r"(https?:)//(?:([^:@/]*):?([^@/]*)@)?((\[.*?\]|[^:/]*)[^/]*)([^?#]*)(?:(\?[^#]+)|\??)(?:(#.+)|#?)")


class Address(NamedTuple):
    """The parts that the WHATWG standard names. Asking an `ada_url.URL` for each takes several times as long."""

    href: str
    protocol: str
    username: str
    password: str
    host: str
    hostname: str
    pathname: str
    search: str
    hash: str

    @property
    def origin(self) -> str:
        return f"{self.protocol}//{self.host}"


@lru_cache(2048)
def parse(address: str) -> Address:
    """Raises unless it is an HTTP or HTTPS address."""
    href = normalised(address)
    return Address(href, *_PARTS.findall(href)[0])


def parsed(address: str) -> Address | None:
    """None unless it is a web address, and still short enough once it is percent-encoded."""
    try:
        return parse(parse(address).href)
    except BadInput:
        return None
