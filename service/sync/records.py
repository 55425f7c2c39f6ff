"""What a reader app asks for, and what it is given."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ...store.entries import Position
from ..exports.feed_items import FeedItem


class OwnFeed(StrEnum):
    """The feeds that are not sources."""

    PICKS = "picks"
    SAVED = "saved"
    """The saved pages that are from no source."""


FeedId = int | OwnFeed
"""A source's id, or one of Likelier's own feeds."""

OWN_FOLDER = "Likelier"
"""The folder of the picks and the saved pages. Many apps show only the feeds that are in a folder."""

NO_FOLDER = "Uncategorized"
"""The folder that a source without one is shown in."""


class Feed(NamedTuple):
    id: FeedId
    title: str
    folder: str
    url: str
    site_url: str


@dataclass(frozen=True, kw_only=True)
class Stream:
    """A list of items. A condition that is None does not apply."""

    feeds: Collection[FeedId] | None = None
    """None stands for every source and the picks, or with `starred` for every feed."""
    read: bool | None = None
    starred: bool | None = None
    arrived_since: int | None = None
    before: int | None = None
    after: Position | None = None
    oldest_first: bool = False


class SyncItem(NamedTuple):
    id: int
    feed: Feed
    item: FeedItem
    read: bool
    starred: bool


class FeedCount(NamedTuple):
    unread: int
    newest: int
    """The date of its newest item, or 0."""
