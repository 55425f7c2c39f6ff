"""The records that pass between the layers."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum
from typing import Annotated, Literal, NamedTuple

from .features import Features
from .shapes import OMIT, Json, Shaped

OWNER = 1
"""The id of the account that every library starts with."""

PUBLIC = 0
"""The `holder` of a page that every account may see. A bookmark's holder is the account that imported it."""

LIKE = 4
"""The lowest rating that is a like."""

DISLIKE = 2
"""The highest rating that is a dislike."""

MAX_AUTHORS = 50
"""The most names kept for a page, whether they come from the page, a feed or a file."""

ScorerName = Literal["blend", "classic"]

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
class Page(Shaped):
    """A stored page."""

    id: Annotated[int, OMIT]
    url: Annotated[str, Json("The address as it was given.")]
    title: str
    site: str
    language: Annotated[str | None, Json("An ISO 639 code.")]
    published: Annotated[datetime | None, Json("In UTC.")]
    first_seen: Annotated[datetime, OMIT]
    minutes: Annotated[int, Json("Reading time, or an episode's length.")]
    keywords: Annotated[dict[str, int], Json("The commonest stems, with their counts.")]
    words: Annotated[list[str], Json("A real word for each stem.")]
    excerpt: str
    authors: list[str]
    image: Annotated[str | None, Json("The address of a picture for it.")]
    comments_url: Annotated[str | None, Json("Where an aggregator discusses it.")]
    enclosure: Enclosure | None
    source_id: Annotated[int | None, OMIT]
    source_title: str | None
    text: Annotated[str | None, Json("The main text, when asked for.", optional=True)] = None
    html: Annotated[str | None, Json("The sanitised article, when asked for. Empty if it has none.", optional=True)] = (
        None
    )


@dataclass(frozen=True, slots=True)
class Settings(Shaped):
    """What a profile has chosen. `latest_three` makes `classic` use at most three of the top-rated pages."""

    scorer: str = "blend"
    preference: str = ""
    latest_three: bool = False
    phrase: str = ""
    learn_from_reading: bool = True


@dataclass(frozen=True, slots=True)
class UserState:
    """What a profile has said about one page."""

    stars: int | None = None
    saved: bool = False
    hidden: bool = False
    imported: bool = False
    read: bool = False
    rated_at: datetime | None = field(default=None, compare=False)
