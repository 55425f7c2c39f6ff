"""The records that pass between the layers."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from typing import Any, Literal, NamedTuple

from .dates import iso
from .features import Features

OWNER = 1
"""The id of the account that every library starts with."""

PUBLIC = 0
"""The `holder` of a page that every account may see. A bookmark's holder is the account that imported it."""

LIKE = 4
"""The lowest rating that is a like."""

DISLIKE = 2
"""The highest rating that is a dislike."""

PageKind = Literal["article", "listing", "blocked", "shell", "bookmark", "title"]
"""Only an article is recommended. A `bookmark` waits for its text; a `title` is one whose text is not to be had."""


class Predetermined(IntEnum):
    """Which of the two tables holds a page, and who put it there."""

    NO = 0
    CHOSEN = 1
    NAMED = 2


class Enclosure(NamedTuple):
    """The audio or video that an entry is about."""

    url: str
    type: str | None = None
    seconds: int | None = None


class Details(NamedTuple):
    """What a page or its feed says about it, beside its text. Addresses are absolute, and HTTP or HTTPS."""

    authors: tuple[str, ...] = ()
    image: str | None = None
    comments_url: str | None = None
    enclosure: Enclosure | None = None


class NewPage(NamedTuple):
    """A page on its way into the store. `key` comes from `addresses.key_of`, and times are seconds since the epoch."""

    url: str
    key: str
    title: str
    text: str
    features: Features
    published: int | None = None
    kind: PageKind = "article"
    source_id: int | None = None
    holder: int = PUBLIC
    predetermined: Predetermined = Predetermined.NO
    first_seen: int | None = None
    html: bytes = b""
    """From `articles.pack`."""
    details: Details = Details()


@dataclass(frozen=True, slots=True)
class Page:
    """A stored page. `keywords` maps stems to counts, and `words` holds a real word for each stem."""

    id: int
    url: str
    title: str
    site: str
    language: str | None
    published: datetime | None
    first_seen: datetime
    minutes: int
    keywords: dict[str, int]
    words: list[str]
    excerpt: str
    authors: list[str]
    image: str | None
    comments_url: str | None
    enclosure: Enclosure | None
    source_id: int | None
    source_title: str | None
    text: str | None = None
    html: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "url": self.url,
            "title": self.title,
            "site": self.site,
            "language": self.language,
            "published": iso(self.published),
            "minutes": self.minutes,
            "keywords": self.keywords,
            "words": self.words,
            "excerpt": self.excerpt,
            "authors": self.authors,
            "source_title": self.source_title,
            "comments_url": self.comments_url,
            "enclosure": self.enclosure and self.enclosure._asdict(),
        } | {name: value for name, value in (("text", self.text), ("html", self.html)) if value is not None}


@dataclass(frozen=True, slots=True)
class Settings:
    """What a profile has chosen. `latest_three` makes `classic` use at most three of the top-rated pages."""

    scorer: str = "blend"
    preference: str = ""
    latest_three: bool = False
    phrase: str = ""


@dataclass(frozen=True, slots=True)
class UserState:
    """What a profile has said about one page."""

    stars: int | None = None
    saved: bool = False
    hidden: bool = False
    imported: bool = False
    read: bool = False
