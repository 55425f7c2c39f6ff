"""Parsed addresses for the crawl, which asks for the same few parts of each many times over."""

from functools import lru_cache

from ...common import addresses
from ...common.errors import BadInput


class Address:
    """The parts of an `ada_url.URL`, each fetched from it once. Unlike that, it is shared and never changed."""

    href: str
    origin: str
    protocol: str
    username: str
    password: str
    host: str
    hostname: str
    pathname: str
    search: str
    hash: str

    def __init__(self, address: str) -> None:
        self._url = addresses.parse(address)

    def __getattr__(self, name: str) -> str:
        part = self.__dict__[name] = getattr(self._url, name)
        return part


@lru_cache(2048)
def parse(address: str) -> Address:
    """Raises unless it is an HTTP or HTTPS address."""
    return Address(address)


def parsed(address: str) -> Address | None:
    """None unless it is a web address, and still short enough once it is percent-encoded."""
    try:
        return parse(parse(address).href)
    except BadInput:
        return None
