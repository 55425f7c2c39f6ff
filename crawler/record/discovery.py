"""Adding to the frontier what a page leads to."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from ...common.addresses import key_of
from ...store import frontier, hosts, rechecks, sources
from ...store.crawl_records import FrontierRow, NewUrl, Role, SourceRow, Task
from ...store.database import Database
from .. import options
from ..fetch.robots import Rules
from ..options import RANKS, TRAP_PENALTY
from ..urls import safety, scope
from ..urls.parsed import Address, parse, parsed

SLICE = 100
REMEMBERED_LINKS = 20_000
MAX_DISCOVERED_SITEMAPS = 50

_MANY_NEW_LINKS = 8
T = TypeVar("T")


def slices(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """Work is done a slice at a time, so that the caller can commit and let other writers in."""
    return (items[start : start + SLICE] for start in range(0, len(items), SLICE))


def new_url(url: Address, role: Role, depth: int, rank: int | None = None) -> NewUrl:
    return NewUrl(key_of(url.href), url.href, url.host, role, depth, RANKS[role] if rank is None else rank)


def new_page_url(url: Address, depth: int, *, last: bool = False) -> NewUrl:
    penalty = TRAP_PENALTY if last or scope.is_pdf(url) or scope.is_likely_trap(url) else 0
    return new_url(url, "page", depth, RANKS["page"] + depth + penalty)


def _followable(source: SourceRow, links: Sequence[str]) -> Iterator[Address]:
    for url in (scope.without_session(url) for url in map(parsed, links) if url):
        if scope.in_scope(url, source.scope) and not (safety.is_sensitive(url) or scope.is_button(url)):
            yield url


class Discovery:
    def __init__(self, db: Database) -> None:
        self._db = db
        # Most links repeat on every page of a site. This spares parsing them, and SQLite catches the rest.
        self._offered: dict[int, dict[str, int]] = {}
        self._remembered = 0
        self._first_looks: dict[int, set[str]] = {}

    def forget(self, source: SourceRow) -> None:
        self._offered.pop(source.id, None)

    def steady_links(self, source: SourceRow, visit: FrontierRow, links: Sequence[str]) -> Sequence[str] | None:
        """The links of a page, without those that it makes up for each request. None asks for a second look.

        Only a page that is read again, and keeps having new links, is looked at twice.
        """
        if visit.digest is None or not links:
            return links
        db, first_look = self._db, self._first_looks.pop(visit.id, None)
        urls = {key_of(url.href): url.href for url in _followable(source, links)}
        new = urls.keys() - frontier.known_keys(db, source.id, urls)
        is_suspect = bool(new) and (source.churning or len(new) >= _MANY_NEW_LINKS)
        if bool(new) != source.churning and (new or visit.role == "root"):
            sources.update(db, source, churning=bool(new))
        if first_look is None:
            if not is_suspect or visit.task == Task.SECOND_LOOK:
                return links
            self._first_looks[visit.id] = urls.keys() | {scope.last_segment(urls[key]) for key in new}
            return None
        fleeting = new - first_look
        # A real page may be linked with a fresh token. It is followed once.
        tokened = {key for key in fleeting if scope.last_segment(urls[key]) in first_look}
        wanted = {key for key in tokened if not frontier.knows_path(db, source.id, key)}
        return [url for key, url in urls.items() if key not in fleeting or key in wanted]

    def follow(self, source: SourceRow, visit: FrontierRow, found: Sequence[str], *, is_copy: bool) -> Iterator[int]:
        """Yields how many new addresses each slice had.

        A copy's links come last, and those with a query not at all, which ends a chain of session ids.
        """
        if self._remembered > REMEMBERED_LINKS:
            self._offered, self._remembered = {}, 0
        offered, depth = self._offered.setdefault(source.id, {}), visit.depth + 1
        place = depth + TRAP_PENALTY if is_copy else depth
        fresh = [link for link in found if offered.get(link, place + 1) > place]
        self._remembered += len(fresh)
        for part in slices(fresh):
            offered.update(dict.fromkeys(part, place))
            wanted = (url for url in _followable(source, part) if not (is_copy and url.search))
            urls = [new_page_url(url, depth, last=is_copy) for url in wanted]
            added = frontier.add(self._db, source.id, urls)
            if added < len(urls):
                frontier.shorten(self._db, source.id, urls)
                rechecks.nearer(self._db, source.id, urls, options.depth_limit(source))
            yield added

    def find_lists(self, source: SourceRow, address: str, feeds: Sequence[str], found: Sequence[str]) -> None:
        """A site's feeds, and the sitemaps that its robots.txt names or else the one at the usual address."""
        origin = parse(address).origin
        robots = hosts.robots(self._db, origin)
        named = (Rules(robots[0]).sitemaps if robots else [])[:MAX_DISCOVERED_SITEMAPS] or ["/sitemap.xml"]
        addresses: dict[Role, Sequence[str]] = {
            "feed": scope.main_feeds(feeds, found, source.scope or ""),
            "sitemap": named,
        }
        for role, each in addresses.items():
            urls = (parsed(scope.resolved(link, origin) or "") for link in each)
            frontier.add(self._db, source.id, [new_url(url, role, 0) for url in urls if url])
