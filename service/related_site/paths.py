"""The paths by which a site's pages are named in the output, and left out of it."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from urllib.parse import unquote, urlsplit

from ...common.addresses import parse

FOLDER_ORIGIN = "https://site.invalid"
"""Stands for the site in the addresses of a folder's files."""


class Paths:
    """`base` goes before each path. A pattern in `exclude` is a path or a folder, and may have `*` and `?` in it."""

    def __init__(self, base: str, exclude: Iterable[str]) -> None:
        base = base.strip().rstrip("/")
        self._base = base if not base or base.startswith(("/", ".")) or "://" in base else f"/{base}"
        self._subpath = urlsplit(self._base).path
        patterns = [unquote(pattern).rstrip("/") for pattern in exclude if pattern]
        self._patterns = [one if one.startswith("/") or not one else f"*/{one}" for one in patterns]

    def is_excluded(self, address: str) -> bool:
        """A pattern that starts with a slash matches from the site's root, with the base's path or without it."""
        if not self._patterns:
            return False
        path = unquote(parse(address).pathname)
        spellings = {path, self._subpath + path, path.removeprefix(self._subpath)}
        return any(
            fnmatchcase(spelling, pattern + ending)
            for spelling in spellings
            for pattern in self._patterns
            for ending in (("", "/*") if pattern else ("/",))
        )

    def shown(self, addresses: list[str]) -> list[str]:
        """Addresses from a sitemap or a source may have the base's path already, which is then not doubled."""
        urls = list(map(parse, addresses))
        has_subpath = all(url.origin != FOLDER_ORIGIN and url.pathname.startswith(f"{self._subpath}/") for url in urls)
        prefix = self._base.removesuffix(self._subpath) if has_subpath else self._base
        return [prefix + url.pathname + url.search for url in urls]
