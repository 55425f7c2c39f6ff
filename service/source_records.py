"""What `Library.sources` answers with."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, NamedTuple

from ..common.errors import LikelierError
from ..common.shapes import OMIT, Json, Shaped
from ..crawler.urls import safety
from ..store.crawl_records import SourceKind


@dataclass(frozen=True, slots=True)
class Source(Shaped):
    """A followed address. An option is None where the default applies, and `next_crawl` is None while it is paused."""

    id: int
    url: str
    title: Annotated[str | None, Json("The name that was chosen for it, or else its own.")]
    kind: Annotated[SourceKind | None, Json("Null until it has been read.")]
    folder: str | None
    next_crawl: datetime | None
    last_success: datetime | None
    error: str | None
    pages: int
    rated: Annotated[int, Json("How many of its pages you have rated.")]
    liked: int
    problems: Annotated[int, Json("How many of its addresses gave no page.")]
    paused: bool
    depth: int | None
    max_pages: int | None
    delay: float | None
    schedule: str | None
    user_agent: str | None
    predetermined: bool
    allow_private: bool
    private: Annotated[bool, Json("Only the owner sees it and its pages.")]

    @property
    def name(self) -> str:
        """Its title, or else its address without the scheme and any credentials."""
        return self.title or re.sub(r"^\w+://([^/]*@)?(www\.)?", "", self.url).rstrip("/")


class SourceLabel(NamedTuple):
    id: int
    name: str
    folder: str | None


def as_error(reason: str) -> LikelierError:
    """A source's stored error, with the code by which an interface finds its remedy."""
    return LikelierError(reason, code="private_address" if reason == safety.PRIVATE else None)


class Added(NamedTuple):
    source: Source
    new: bool


@dataclass(frozen=True, slots=True)
class Progress(Shaped):
    """Whether any process is crawling, how many addresses it has dealt with, and how many are still to fetch."""

    running: bool
    done: int
    waiting: int


@dataclass(frozen=True, slots=True)
class Summary(Shaped):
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

    errors: Annotated[dict[str, str], OMIT]
    """The checked sources that failed, and why."""

    limited: list[str]
    """The checked sources that reached their page limit."""

    @property
    def error_list(self) -> Annotated[list[dict[str, str]], Json(name="errors")]:
        return [{"url": url, "error": error} for url, error in self.errors.items()]
