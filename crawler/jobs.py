"""What the coordinator hands to an executor, and what comes back."""

from __future__ import annotations

from dataclasses import dataclass
from http.cookiejar import Cookie
from typing import Literal, NamedTuple

from ..common.addresses import key_of
from ..common.records import NewPage
from ..content.document import Document
from ..store.crawl_records import FrontierRow, Task
from .parse.entries import UrlList

Cause = Literal[
    "gone", "noindex", "blocked", "notice", "private", "unusable", "failed", "unreachable", "busy", "not needed"
]


class Problem(NamedTuple):
    """Why an address gave no page. `wait` is the server's Retry-After, in seconds."""

    cause: Cause
    reason: str
    wait: int | None = None

    @property
    def may_pass(self) -> bool:
        """Whether the server is only in trouble, and has said nothing about the page."""
        return self.cause in ("failed", "unreachable", "busy")

    @property
    def is_fault(self) -> bool:
        return self.cause != "not needed"


NO_TEXT = Problem("unusable", "It has no text")
ONLY_BOILERPLATE = Problem("unusable", "It has no text but what its source's other pages have too")
DISALLOWED = Problem("unusable", "The site's robots.txt does not allow it")
NOTICE = Problem("notice", "It gives a notice: several addresses on its host give the same text")
UNRELATED = Problem("notice", "It gives unrelated text, such as a notice, in place of its page")

KNOWN = Problem("not needed", "Another source has fetched it")
NO_PAGE = Problem("not needed", "It has no page to itself")
POSTPONED = Problem("not needed", "Its feed's text is stored first")
CLEANING = Problem("not needed", "Its stored text is only having its boilerplate removed")


class Parts(NamedTuple):
    """An article that runs over several pages, as far as it has been read. The job and outcome are its first page's."""

    job: Job
    outcome: FetchOutcome
    documents: tuple[Document, ...]
    urls: tuple[str, ...]
    """Of the later pages."""


@dataclass(frozen=True, slots=True)
class Job:
    """One request. A redirect comes back to the coordinator, so every hop meets robots.txt and its host's delay."""

    visit: FrontierRow
    url: str
    hops: int = 0
    permanent: bool = True
    """Whether every hop so far was a permanent redirect."""

    allow_private: bool = False
    authorization: str | None = None
    user_agent: str | None = None
    cookies: tuple[Cookie, ...] = ()
    wants_links: bool = False
    for_robots: bool = False
    """Fetch the robots.txt of `url` instead."""

    only_if_feed: bool = False
    """robots.txt disallows it, so the answer is used only if it is a feed."""

    title: str = ""
    """The title to keep, for an entry that its feed no longer describes."""

    boilerplate: frozenset[str] = frozenset()
    stored: Document | None = None
    """The page to take the boilerplate out of, instead of fetching one."""

    parts: Parts | None = None
    problem: Problem | None = None
    """Known in advance, so nothing is fetched. An entry is still read from its feed's text."""

    crashes: int = 0

    @property
    def has_moved(self) -> bool:
        return bool(self.hops and self.permanent)

    @property
    def final_key(self) -> str:
        return key_of(self.url) if self.hops else self.visit.key

    def needs_analysis(self, problem: Problem | None) -> bool:
        """Whether a page may come of the job, though it gave no body."""
        return bool(self.stored or (self.parts and not self.for_robots)) or self.wants_feed_text(problem)

    def wants_feed_text(self, problem: Problem | None) -> bool:
        visit = self.visit
        is_wanted = visit.task == Task.RESTORE or (visit.role == "entry" and not visit.is_optional)
        return bool(is_wanted and visit.entry and problem and problem != KNOWN and not self.for_robots)


@dataclass(slots=True)
class FetchOutcome:
    """What came of a job. With no problem, redirect, page or list, the page had not changed."""

    problem: Problem | None = None
    redirect: str | None = None
    permanent: bool = False
    latency: float | None = None
    """Seconds until the answer began, if one did."""

    rested: float = 0.0
    """Seconds for which the host has been left alone while its answers were analysed."""

    cookies: tuple[Cookie, ...] = ()
    etag: str | None = None
    modified: str | None = None
    digest: int | None = None
    robots: str = ""
    page: NewPage | None = None
    from_feed: bool = False
    """Whether `page` has the feed's text, and not the address's."""

    fingerprint: int | None = None
    """Of the address's main text, without what a notice may vary from one address to the next."""

    summary: str = ""
    """The start of the feed's text, when the titles alone do not show that the page is the entry's."""

    url_list: UrlList | None = None
    title: str = ""
    """The page's own title. That of `page` may be the feed's."""

    links: tuple[str, ...] = ()
    feeds: tuple[str, ...] = ()
    canonical: str | None = None
    next_part: Job | None = None
    """The job that must be done before there is a page."""

    whole: FetchOutcome | None = None
    """For an article's last part: the outcome of its first, with the whole article as its page."""

    part_urls: tuple[str, ...] = ()


class Body(NamedTuple):
    data: bytes
    content_type: str
    robots_tag: str


Fetched = tuple[Job, FetchOutcome, Body | None]
