"""Adding to the frontier what a page, feed or sitemap leads to.

The methods yield after each slice of work, so that the caller can commit and let other writers in.
"""

import re
import zlib
from collections.abc import Iterator, Sequence
from typing import TypeVar

from ...common.addresses import key_of
from ...store import frontier, hosts
from ...store.crawl_records import FrontierRow, NewUrl, Role, SourceRow
from ...store.database import Database
from .. import options
from ..fetch.robots import Rules
from ..options import RANKS, TRAP_PENALTY
from ..parse.entries import FeedEntry, UrlList
from ..urls import safety, scope
from ..urls.parsed import Address, parse, parsed

SLICE = 100
REMEMBERED_LINKS = 20_000
MAX_DISCOVERED_SITEMAPS = 50
MAX_SITEMAP_NESTING = 3

_UPGRADE = "page", "entry"
T = TypeVar("T")


def _slices(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + SLICE] for start in range(0, len(items), SLICE))


def _lead(url: Address, role: Role, depth: int, rank: int | None = None, stamp: int | None = None) -> NewUrl:
    rank = RANKS[role] if rank is None else rank
    return NewUrl(key_of(url.href), url.href, url.host, role, depth, rank, stamp=stamp)


def _page(url: Address, depth: int, *, doubtful: bool = False, stamp: int | None = None) -> NewUrl:
    rank = RANKS["page"] + depth + TRAP_PENALTY * (doubtful or scope.is_likely_trap(url))
    return _lead(url, "page", depth, rank, stamp)


def _may_follow(url: Address) -> bool:
    return not (safety.is_sensitive(url) or scope.is_button(url))


class Discovery:
    """Each generator yields how many new or changed addresses a slice had."""

    def __init__(self, db: Database) -> None:
        self._db = db
        # Most links repeat on every page of a site. This spares parsing them, and SQLite catches the rest.
        self._offered: dict[int, dict[str, int]] = {}
        self._remembered = 0

    def forget(self, source: SourceRow) -> None:
        self._offered.pop(source.id, None)

    def follow(self, source: SourceRow, visit: FrontierRow, found: Sequence[str], *, is_copy: bool) -> Iterator[int]:
        """A copy's links come last, and those with a query not at all, which ends a chain of session ids."""
        if self._remembered > REMEMBERED_LINKS:
            self._offered, self._remembered = {}, 0
        offered, depth = self._offered.setdefault(source.id, {}), visit.depth + 1
        place = depth + TRAP_PENALTY * is_copy
        fresh = [link for link in found if offered.get(link, place + 1) > place]
        self._remembered += len(fresh)
        for part in _slices(fresh):
            offered.update(dict.fromkeys(part, place))
            urls = (scope.without_session(url) for url in map(parsed, part) if url)
            wanted = (url for url in urls if scope.in_scope(url, source.scope) and not (is_copy and url.search))
            leads = [_page(url, depth, doubtful=is_copy) for url in wanted if _may_follow(url)]
            added = frontier.add(self._db, source.id, leads)
            if added < len(leads):
                frontier.shorten(self._db, source.id, leads)
                frontier.reopen(self._db, source.id, leads, options.depth_limit(source))
            yield added

    def find_catalogues(self, source: SourceRow, address: str, feeds: Sequence[str], found: Sequence[str]) -> None:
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
            frontier.add(self._db, source.id, [_lead(url, role, 0) for url in urls if url])

    def take(self, source: SourceRow, visit: FrontierRow, catalogue: UrlList) -> Iterator[int]:
        entries = catalogue.entries
        if catalogue.kind == "index" and visit.depth >= MAX_SITEMAP_NESTING:
            return
        if catalogue.kind == "index" and source.kind == "site":
            entries = entries[:MAX_DISCOVERED_SITEMAPS]
        for part in _slices(entries):
            leads = (self._listed(source, visit, catalogue, entry) for entry in part)
            yield sum(self._offer(source, lead) for lead in leads if lead)

    def _listed(self, source: SourceRow, visit: FrontierRow, catalogue: UrlList, entry: FeedEntry) -> NewUrl | None:
        url = parse(entry.url)
        if url.username or url.password:
            return None
        if catalogue.kind == "index":
            # After the pages that are already listed, so that the page limit also ends the reading of sitemaps.
            return _lead(url, "sitemap", visit.depth + 1, RANKS["page"] + 2, entry.updated)
        if catalogue.kind == "sitemap" or visit.role == "sitemap":
            return _page(url, 1, stamp=entry.updated) if scope.in_scope(url, source.scope) else None
        key, entry = self._entry_key(source, entry)
        # Counts of comments and votes change all the time, and are no reason to fetch again.
        said = re.sub("[0-9]+", "", entry.html) if entry.whole else f"section {entry.html}"
        stamp = zlib.crc32(f"{entry.title} {entry.updated} {said}".encode(errors="replace"))
        return NewUrl(key, entry.url, url.host, "entry", 1, RANKS["entry"], entry.guid, stamp, entry.packed())

    def _entry_key(self, source: SourceRow, entry: FeedEntry) -> tuple[str, FeedEntry]:
        """A fragment is noise until a second one shows that the feed's items are sections of one page."""
        key, exact = key_of(entry.url), key_of(entry.url, fragment=True)
        if key == exact:
            return key, entry
        if frontier.by_key(self._db, source.id, exact):
            return exact, entry._replace(whole=False)
        known = frontier.by_key(self._db, source.id, key)
        if known and key_of(known.url, fragment=True) == exact:
            return key, entry
        if known and "#" in known.url and (known.guid != entry.guid or not entry.guid):
            entry = entry._replace(whole=False)
        return key if entry.whole else exact, entry

    def _offer(self, source: SourceRow, lead: NewUrl) -> bool:
        """Queue a listed address if it is new, or if what is said about it has changed."""
        known = frontier.by_key(self._db, source.id, lead.key)
        if known is None:
            return bool(frontier.add(self._db, source.id, [lead]))
        if lead.stamp in (None, known.stamp) or (known.role != lead.role and (known.role, lead.role) != _UPGRADE):
            return False
        frontier.restate(self._db, known.id, lead, again=known.stamp is not None or known.page_id is None)
        return known.stamp is not None
