"""What the coordinator hands to an executor, and what comes back."""

from dataclasses import dataclass
from http.cookiejar import Cookie
from typing import Literal, NamedTuple

from ..common.features import Features
from ..common.records import PageKind
from ..store.crawl_records import FrontierRow
from .parse.entries import UrlList

Cause = Literal["gone", "noindex", "blocked", "private", "unusable", "failed", "unreachable", "busy"]


class Problem(NamedTuple):
    """Why an address gave no page. `wait` is the server's Retry-After, in seconds."""

    cause: Cause
    reason: str
    wait: int | None = None

    @property
    def may_pass(self) -> bool:
        return self.cause in ("failed", "unreachable", "busy")


NO_TEXT = Problem("unusable", "It has no text")

# Reasons not to fetch an entry that are no fault.
KNOWN = Problem("unusable", "Another source has fetched it")
NO_PAGE = Problem("unusable", "It has no page to itself")


class ExtractedPage(NamedTuple):
    """A page that is ready to store."""

    title: str
    text: str
    features: Features
    published: int | None
    kind: PageKind
    from_feed: bool = False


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

    problem: Problem | None = None
    """Known in advance, so nothing is fetched. An entry is still read from its feed's text."""

    crashes: int = 0

    def wants_feed_text(self, problem: Problem | None) -> bool:
        return bool(self.visit.entry and problem and problem.cause != "noindex" and not self.for_robots)


@dataclass(slots=True)
class FetchOutcome:
    """What came of a job. With no problem, redirect, page or list, the page had not changed."""

    problem: Problem | None = None
    redirect: str | None = None
    permanent: bool = False
    latency: float | None = None
    """Seconds until the answer began, if one did."""

    cookies: tuple[Cookie, ...] = ()
    etag: str | None = None
    modified: str | None = None
    digest: int | None = None
    robots: str = ""
    page: ExtractedPage | None = None
    url_list: UrlList | None = None
    title: str = ""
    links: tuple[str, ...] = ()
    feeds: tuple[str, ...] = ()
    canonical: str | None = None


class Body(NamedTuple):
    data: bytes
    content_type: str
    robots_tag: str


Fetched = tuple[Job, FetchOutcome, Body | None]
