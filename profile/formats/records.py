"""What the rows of a file mean, whatever its format. Each record knows its `row`, for the report."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...common.errors import BadInput
from ...common.records import PageKind, Predetermined, Settings
from ...common.shapes import Shaped

MAX_TITLE_LENGTH = 1000

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")


class Vote(NamedTuple):
    """A rating in a file. It is `imported` when it was inferred from saving or starring."""

    stars: int
    imported: bool
    at: int | None = None


class Origin(NamedTuple):
    """What Likelier's own export says about a page, beyond its text. `source` is the row that names its source."""

    aliases: tuple[str, ...] = ()
    language: str | None = None
    first_seen: int | None = None
    source: int | None = None
    predetermined: Predetermined = Predetermined.NO


_NO_ORIGIN = Origin()


@dataclass(slots=True)
class ImportedPage:
    """A page. `html` stands in for missing text: it is a whole page when the page is public, else an excerpt."""

    row: int
    url: str
    key: str
    title: str
    text: str = ""
    html: str = ""
    published: int | None = None
    kind: PageKind = "article"
    private: bool = False
    vote: Vote | None = None
    origin: Origin = _NO_ORIGIN


@dataclass(frozen=True, slots=True)
class SourceOptions:
    """What the owner chose when adding a source."""

    depth: int | None = None
    max_pages: int | None = None
    delay: float | None = None
    schedule: str | None = None
    predetermined: bool = False
    allow_private: bool = False


@dataclass(slots=True)
class ImportedSource:
    row: int
    url: str
    title: str | None
    options: SourceOptions = field(default_factory=SourceOptions)
    paused: bool = False
    public: bool = False


@dataclass(slots=True)
class ImportedProfile:
    """A profile: its settings, its mutes, and the keys of the pages that it was shown on each recent day."""

    row: int
    name: str
    settings: Settings
    mutes: list[tuple[str, str]]
    profiling: bool
    shown: list[tuple[int, str]]


@dataclass(slots=True)
class ImportedRating:
    """A rating of the page with `key`. Without a `profile`, it is for the one that is being imported into."""

    row: int
    profile: str | None
    key: str
    vote: Vote


@dataclass(slots=True)
class ImportedMark:
    row: int
    profile: str
    key: str
    mark: Literal["saved", "hidden"]
    at: int


@dataclass(frozen=True, slots=True)
class Skip(Shaped):
    row: int
    reason: str


Record = ImportedPage | ImportedSource | ImportedProfile | ImportedRating | ImportedMark | Skip


class ParsedFile(NamedTuple):
    format: str
    records: Iterable[Record]


class Unrecognised(BadInput):
    """A file in none of the formats."""


def is_a_feed() -> Unrecognised:
    return Unrecognised("The file is a feed or a sitemap", code="file_is_feed")


def cut_short(what: str) -> BadInput:
    return BadInput(f"{what} is cut short; download or export it again", code="file_cut_short")


def text_of(value: object) -> str:
    """A file's value as text that can be stored: JSON can spell half a character, and a NUL."""
    if not isinstance(value, str):
        return str(value) if isinstance(value, int | float) else ""
    return (value if value.isascii() else value.encode(errors="replace").decode()).replace("\0", " ")


def title_of(value: object) -> str:
    return " ".join(_CONTROLS.sub(" ", text_of(value)[:MAX_TITLE_LENGTH]).split())
