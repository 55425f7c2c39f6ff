"""The crawler's rows in the store. Migration 0002 explains the columns."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Role = Literal["root", "feed", "sitemap", "entry", "page", "bookmark"]
"""Why an address is fetched. The `root` is the source's own address, and a `page` was found by a link or a sitemap."""

Provenance = Literal["copy", "feed"]
"""The address is a copy of another's page, or its page has only the feed's text."""

SourceKind = Literal["feed", "sitemap", "site", "page"]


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
    forced: int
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
    tried_at: int | None
    recheck_at: int | None
    failures: int
    etag: str | None
    modified: str | None
    digest: int | None
    page_id: int | None
    standing: Provenance | None
    guid: str | None
    stamp: int | None
    entry: str | None

    @property
    def is_unread(self) -> bool:
        """Whether it has never been read, so that the source's page limit may leave it out."""
        return self.role in ("entry", "page", "sitemap") and self.page_id is None and self.digest is None

    @property
    def is_new_page(self) -> bool:
        """Whether it counts against the source's page limit."""
        return self.is_unread and self.role != "sitemap"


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
