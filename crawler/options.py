"""What a source's options mean, and their defaults and bounds."""

from ..common.errors import BadInput
from ..store.crawl_records import NewUrl, Role, SourceRow
from .urls.parsed import parse

DEFAULT_DELAY, MAX_DELAY = 1.0, 3600
DEFAULT_DEPTH, MAX_DEPTH = 10, 100_000
DEFAULT_SITE_PAGES, DEFAULT_LISTED_PAGES, MAX_PAGES = 5000, 100_000, 10_000_000

RANKS: dict[Role, int] = {"root": 0, "feed": 1, "entry": 2, "sitemap": 3, "page": 10, "bookmark": 10 * MAX_DEPTH}
"""The order of fetching on one host. A page's depth is added to its rank."""

TRAP_PENALTY = 2 * MAX_DEPTH
"""Added to the rank of what looks like a calendar, a tag list or a copy, so that real pages come first."""

LAST_RANK = 20 * MAX_DEPTH
"""The rank of an address that should follow all else on its host."""


def check_options(depth: int | None, max_pages: int | None, delay: float | None) -> None:
    bounds = ("depth", depth, 0, MAX_DEPTH), ("page limit", max_pages, 1, MAX_PAGES), ("delay", delay, 0, MAX_DELAY)
    for name, value, least, most in bounds:
        if value is not None and not least <= value <= most:
            raise BadInput(f"The {name} must be from {least} to {most:,}, not {value}")


def depth_limit(source: SourceRow) -> int:
    if source.kind in ("feed", "sitemap", "page"):
        return 0
    if source.depth is not None:
        return source.depth
    return 1 if source.predetermined else DEFAULT_DEPTH


def page_limit(source: SourceRow) -> int:
    """How many new pages one check may fetch."""
    return source.max_pages or (DEFAULT_LISTED_PAGES if source.kind in ("feed", "sitemap") else DEFAULT_SITE_PAGES)


def own_lead(address: str, role: Role, key: str) -> NewUrl:
    """The frontier's row for a source's own address, or a bookmark's."""
    return NewUrl(key, address, parse(address).host, role, 0, RANKS[role])
