"""The lines of Likelier's own export. A field with a default came with format 2, and notes with format 3."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ...common.records import PageKind, Predetermined, Settings
from ..validation import MAX_MUTES
from .records import SourceOptions

VERSION = 3

Time = Annotated[int, Meta(gt=-(2**35), lt=2**37)]


class SourceLine(Struct, tag="source"):
    url: str
    title: str | None
    options: SourceOptions
    paused: bool
    public: bool
    """Whether anyone may ask for its related pages."""
    folder: str | None = None
    private: bool = False
    """Whether it is hidden from members."""


class PageLine(Struct, tag="page", omit_defaults=True):
    url: str
    keys: Annotated[list[str], Meta(min_length=1)]
    title: str
    text: str
    language: Annotated[str, Meta(max_length=35)] | None
    published: Time | None
    first_seen: Time
    kind: PageKind
    private: bool
    """Whether it is the account's own bookmark."""
    source: str | None
    predetermined: Predetermined
    owner_only: bool = False
    """Whether it came from a private source."""
    html: str = ""
    authors: list[str] = []
    image: str | None = None
    comments_url: str | None = None
    enclosure: dict[str, str | int | None] | None = None


class ProfileLine(Struct, tag="profile"):
    name: str
    settings: Settings
    mutes: Annotated[list[tuple[str, str]], Meta(max_length=MAX_MUTES)]
    profiling: bool


class SourcePreferenceLine(Struct, tag="source_preference"):
    profile: str
    source: str
    """Its address as the account sees it. A member's may lack the path, so the title is given too."""
    title: str | None
    level: Literal["always", "more", "less"]


class AboutPage(Struct):
    """Something that a profile has recorded about the page with this key."""

    profile: str
    key: str


class RatingLine(AboutPage, tag="rating"):
    rating: Annotated[int, Meta(ge=1, le=5)]
    imported: bool
    at: Time


class NoteLine(AboutPage, tag="note"):
    text: str


class MarkLine(AboutPage, tag="mark"):
    mark: Literal["saved", "hidden"]
    at: Time


class ReadLine(AboutPage, tag="read"):
    at: Time


class EventsLine(AboutPage, tag="events"):
    seen_at: Time
    last_seen_at: Time
    days_seen: Annotated[int, Meta(ge=1, lt=2**20)]
    opened_at: Time | None


class InterestLine(AboutPage, tag="interest"):
    level: Literal["up", "down", "off"]


class PickLine(AboutPage, tag="pick"):
    """The page is in this profile's predetermined-URL table."""


class EndLine(Struct, tag="end"):
    pass


PageStateLine = ReadLine | EventsLine | InterestLine | PickLine
Line = SourceLine | PageLine | ProfileLine | SourcePreferenceLine | RatingLine | NoteLine | MarkLine | PageStateLine

PAGE_STATES: dict[str, type[PageStateLine]] = {
    "read": ReadLine,
    "events": EventsLine,
    "interest": InterestLine,
    "pick": PickLine,
}
"""The lines that are restored as they stand, by their kind."""
