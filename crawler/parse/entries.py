"""What feeds and sitemaps list."""

import json
from typing import Literal, NamedTuple, Self

from ...common.records import Details, Enclosure


class FeedEntry(NamedTuple):
    """An item of a feed or sitemap. Without a page of its own, its text is the feed's."""

    url: str
    title: str = ""
    html: str = ""
    published: int | None = None
    updated: int | None = None
    guid: str | None = None
    has_own_page: bool = True
    authors: tuple[str, ...] = ()
    image: str | None = None
    comments_url: str | None = None
    enclosure: Enclosure | None = None

    @property
    def details(self) -> Details:
        return Details(self.authors, self.image, self.comments_url, self.enclosure)

    def packed(self) -> str:
        """The entry as the frontier stores it. New fields go last, so that stored entries can still be read."""
        return json.dumps(self)

    @classmethod
    def unpacked(cls, text: str) -> Self:
        entry = cls(*json.loads(text))
        return entry._replace(authors=tuple(entry.authors), enclosure=entry.enclosure and Enclosure(*entry.enclosure))


class UrlList(NamedTuple):
    """A feed, a sitemap, or an index of sitemaps."""

    kind: Literal["feed", "sitemap", "index"]
    entries: list[FeedEntry]
    title: str = ""
