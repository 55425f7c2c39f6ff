"""The sources as a running crawl sees them, and what they permit each request."""

import base64
from dataclasses import replace
from urllib.parse import unquote_to_bytes

from ...common.records import OWNER
from ...store import pages, sources
from ...store.crawl_records import FrontierRow, SourceRow
from ...store.database import Database
from .. import options
from ..jobs import NO_PAGE, Job, Problem
from ..parse.entries import FeedEntry
from ..urls import safety, scope
from ..urls.parsed import Address, parse

_SENSITIVE = Problem("blocked", "It is blocked: it is, or leads to, a log-in, one-time or other private link")


class SourcePermissions:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.refresh()

    def refresh(self) -> None:
        self._rows = {source.id: source for source in sources.all_rows(self._db)}
        self._delays: dict[str, float] = {}
        self._private: set[str] = set()
        for source in self._rows.values():
            if source.delay is not None:
                site = _site(parse(source.url))
                self._delays[site] = max(source.delay, self._delays.get(site, 0))
            if source.allow_private:
                self._private.add(parse(source.url).host)

    def source_of(self, visit: FrontierRow) -> SourceRow | None:
        """None for a bookmark. Only the crawl adds a source's rows to the frontier, and it refreshes first."""
        return self._rows.get(visit.source_id or 0)

    def delay(self, visit: FrontierRow, url: Address) -> float:
        """A source's delay is for its own host. Others who reach that host keep the longest delay set for it."""
        source = self.source_of(visit)
        if source and _site(parse(source.url)) == _site(url):
            return options.DEFAULT_DELAY if source.delay is None else source.delay
        return self._delays.get(_site(url), options.DEFAULT_DELAY)

    def is_named_feed(self, visit: FrontierRow) -> bool:
        """Whether it is a feed that a person added, which is read as by any feed reader."""
        source = self.source_of(visit)
        return bool(source and visit.role == "root" and source.kind == "feed")

    def may_be_named_feed(self, visit: FrontierRow) -> bool:
        """Whether a person added the address, and nothing yet shows that it is no feed."""
        source = self.source_of(visit)
        if not source or visit.role != "root":
            return False
        return scope.looks_like_feed(visit.url) or (source.kind is None and not scope.looks_like_page(visit.url))

    def cleared(self, job: Job, url: Address) -> Job:
        """The job with what it is permitted, or with the reason why it may not be fetched."""
        visit, source = job.visit, self.source_of(job.visit)
        if source:
            own = parse(source.url)
            private = bool(source.allow_private) and url.host == own.host
            in_reach = visit.role in ("root", "page", "entry") and visit.depth < options.depth_limit(source)
            wants_links = visit.role == "root" or (in_reach and scope.in_scope(url, source.scope))
            job = replace(
                job,
                allow_private=private,
                authorization=_authorization(own, url),
                user_agent=source.user_agent if _site(own) == _site(url) else None,
                wants_links=wants_links,
            )
        elif url.host in self._private:
            bookmark = pages.get(self._db, visit.bookmark)
            job = replace(job, allow_private=bool(bookmark and bookmark.holder == OWNER))
        else:
            job = replace(job, allow_private=False)
        problem = _objection(job, url, source)
        return replace(job, problem=problem) if problem else job


def _site(url: Address) -> str:
    return url.host.removeprefix("www.")


def _authorization(own: Address, url: Address) -> str | None:
    """The credentials in a source's address go to that host alone, and never from HTTPS to HTTP."""
    if not (own.username or own.password) or url.host != own.host or url.protocol not in (own.protocol, "https:"):
        return None
    return "Basic " + base64.b64encode(unquote_to_bytes(f"{own.username}:{own.password}")).decode()


def _objection(job: Job, url: Address, source: SourceRow | None) -> Problem | None:
    visit = job.visit
    if visit.entry and not FeedEntry.unpacked(visit.entry).has_own_page:
        return NO_PAGE
    if safety.is_sensitive(url):
        is_own = source and visit.role == "root" and _is_as_typed(url, parse(source.url))
        if not (is_own or (job.hops and safety.is_handshake(url, parse(visit.url)))):
            return _SENSITIVE
    if not job.allow_private and safety.is_private_name(url.hostname):
        return Problem("private", safety.PRIVATE)
    if visit.role in ("page", "entry", "bookmark") and scope.is_file(url):
        return Problem("unusable", f"It is not a web page but a .{url.pathname.rpartition('.')[2].lower()} file")
    return None


def _is_as_typed(url: Address, own: Address) -> bool:
    """Whether it is the owner's own address, perhaps moved to HTTPS or given a slash, with nothing new in it."""
    same_place = scope.place_of(url).rstrip("/") == scope.place_of(own).rstrip("/")
    return same_place and url.search == own.search and not (url.username or url.password)
