"""What `Library.sources` answers with."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, NamedTuple

from ..common.dates import iso
from ..store.crawl_records import SourceKind


@dataclass(frozen=True, slots=True)
class Source:
    """A followed address. An option is None where the default applies, and `next_crawl` is None while it is paused."""

    id: int
    url: str
    title: str | None
    kind: SourceKind | None
    next_crawl: datetime | None
    last_success: datetime | None
    error: str | None
    pages: int
    rated: int
    liked: int
    problems: int
    paused: bool
    depth: int | None
    max_pages: int | None
    delay: float | None
    schedule: str | None
    predetermined: bool
    allow_private: bool
    private: bool

    def to_json(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return values | {"next_crawl": iso(self.next_crawl), "last_success": iso(self.last_success)}


class Added(NamedTuple):
    source: Source
    new: bool


class Progress(NamedTuple):
    """Whether any process is crawling, how many addresses it has dealt with, and how many are still to fetch."""

    running: bool
    done: int
    waiting: int

    def to_json(self) -> dict[str, Any]:
        return self._asdict()


@dataclass(frozen=True, slots=True)
class Summary:
    """What a crawl did. The page counts leave out whatever another process did meanwhile."""

    checked: int
    """Sources that were due."""

    fetched: int
    added: int
    changed: int
    problems: int
    """Addresses that gave no page."""

    postponed: int
    """Addresses that wait for a later crawl, because they failed or their server asked for that."""

    errors: dict[str, str]
    """The checked sources that failed, and why."""

    limited: list[str]
    """The checked sources that reached their page limit."""

    def to_json(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return values | {"errors": [{"url": url, "error": error} for url, error in self.errors.items()]}
