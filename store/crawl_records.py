"""The crawler's rows in the store. The migrations explain the columns."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Literal, NamedTuple

Role = Literal["root", "feed", "sitemap", "entry", "page", "bookmark"]
"""Why an address is fetched. The `root` is the source's own address, and a `page` was found by a link or a sitemap."""

SourceKind = Literal["feed", "sitemap", "site", "page"]

READY = 0
"""The `due_at` of an address that may be fetched now. One with nothing to do has None."""


class Provenance(StrEnum):
    """How an address relates to its page, when the page is not simply that address's own text."""

    COPY = "copy"
    """The page belongs to another address."""
    FEED = "feed"
    """The page has the feed's text."""
    UNCONFIRMED = "unconfirmed"
    """The page has this address's text, but nothing shows that it is not a notice."""


class Skip(IntEnum):
    """Why a known address is never fetched."""

    NO = 0
    PAGE_LIMIT = 1
    PRUNED = 2
    SUPERSEDED = 3
    """Another address stands for its page: the first part of its article, or the new link of its entry."""


class Task(IntEnum):
    """What the next turn of an address is for."""

    FETCH = 0
    WHOLE_ENTRY = 1
    """Fetch an entry whose feed seems to have all of its text, or store that text first if the host is slow."""
    ANNOUNCED = 2
    """Fetch it because its feed or sitemap says that it has changed."""
    SECOND_LOOK = 3
    """Fetch it again after the rest of its host, before believing what it gave."""
    RESTORE = 4
    """Fetch nothing: store the feed's or the bookmark's own words in place of a notice."""
    IMPROVE = 5
    """Fetch a usable page when there is time. If that fails, nothing changes."""
    ON_DEMAND = 6
    """As `IMPROVE`, but only when someone opens the page."""
    FEED_FIRST = 7
    """Fetch nothing yet: store the long text that the feed has, and leave the page for later."""


class Forced(IntEnum):
    """What a source's next check asks for, beyond what is due."""

    NO = 0
    EVERYTHING = 1
    THE_REST = 2
    """The pages that the check under way has not yet asked for."""


@dataclass(slots=True)
class SourceRow:
    id: int
    url: str
    title: str | None
    depth: int | None
    max_pages: int | None
    delay: float | None
    schedule: str | None
    predetermined: bool
    allow_private: bool
    paused: bool
    kind: SourceKind | None
    scope: str | None
    due_at: int
    forced: Forced
    interval: int
    checked_at: int | None
    last_success: int | None
    error: str | None
    failures: int
    spent: int
    fresh: bool
    private: bool
    folder: str | None
    own_title: str | None
    user_agent: str | None
    churning: bool


class FrontierRow(NamedTuple):
    id: int
    source_id: int | None
    bookmark: int | None
    key: str
    url: str
    host: str
    role: Role
    depth: int
    rank: int
    skipped: Skip
    task: Task
    tried_at: int | None
    recheck_at: int | None
    failures: int
    problem: str | None
    etag: str | None
    modified: str | None
    digest: int | None
    page_id: int | None
    standing: Provenance | None
    guid: str | None
    stamp: int | None
    entry: str | None
    fingerprint: int | None
    vouched: bool
    doubted_at: int | None
    false_alarms: int

    @property
    def is_unread(self) -> bool:
        """Whether it has never been read, so that the source's page limit may leave it out."""
        return self.role in ("entry", "page", "sitemap") and self.page_id is None and self.digest is None

    @property
    def is_new_page(self) -> bool:
        """Whether it counts against the source's page limit."""
        return self.is_unread and self.role != "sitemap"

    @property
    def is_optional(self) -> bool:
        return self.task in (Task.IMPROVE, Task.ON_DEMAND)


class NewUrl(NamedTuple):
    """An address on its way into the frontier."""

    key: str
    url: str
    host: str
    role: Role
    depth: int
    rank: int
    guid: str | None = None
    stamp: int | None = None
    entry: str | None = None
    identity: int | None = None
    task: Task = Task.FETCH
    skipped: Skip = Skip.NO
