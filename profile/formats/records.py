"""What the rows of a file mean, whatever its format. Each record knows its `row`, for the report."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Annotated, Literal, NamedTuple

from ...common.addresses import site_of
from ...common.errors import BadInput
from ...common.feedback import SourceLevel
from ...common.records import Details, PageKind, Predetermined, Settings
from ...common.shapes import Json, Shaped

MAX_TITLE_LENGTH = 1000

FOLDER_SEPARATOR = " / "
"""Between the names of nested folders, since a source has one folder."""

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")


class Vote(NamedTuple):
    """A rating in a file. It is `imported` when it was inferred from saving or starring."""

    stars: int
    imported: bool
    at: int | None = None


class Origin(NamedTuple):
    """What a file says about a page's place in a library. `source` is the row that names its source."""

    aliases: tuple[str, ...] = ()
    language: str | None = None
    first_seen: int | None = None
    source: int | None = None
    predetermined: Predetermined = Predetermined.NO
    owner_only: bool = False


_NO_ORIGIN, _NO_DETAILS = Origin(), Details()


class Markup(Enum):
    """What a page's `html` is."""

    PAGE = auto()
    """A whole page, whose main content has yet to be found."""
    FRAGMENT = auto()
    """The content alone, as a feed reader or a read-later service saved it."""
    STORED = auto()
    """An article as Likelier stores it."""


@dataclass(slots=True)
class ImportedPage:
    """A page. Without `text`, that of `html` is used. A `private` page is seen only by the account that imports it."""

    row: int
    url: str
    key: str
    title: str
    text: str = ""
    html: str = ""
    markup: Markup = Markup.PAGE
    notes: str = ""
    """The person's notes and tags. They are kept apart, and also follow the text until the page's own replaces it."""
    published: int | None = None
    details: Details = _NO_DETAILS
    kind: PageKind = "article"
    private: bool = False
    vote: Vote | None = None
    starred: bool = False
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
    user_agent: str | None = None


@dataclass(slots=True)
class ImportedSource:
    row: int
    url: str
    title: str | None
    folder: str | None = None
    options: SourceOptions = field(default_factory=SourceOptions)
    paused: bool = False
    public: bool = False
    private: bool | None = None
    """Whether it is hidden from members. None leaves that to its address."""

    @property
    def name(self) -> str:
        """What the report calls it. An address may hold a password, so only its site is given."""
        return self.title or site_of(self.url)


@dataclass(slots=True)
class ImportedProfile:
    row: int
    name: str
    settings: Settings
    mutes: list[tuple[str, str]]
    profiling: bool


@dataclass(slots=True)
class ImportedRating:
    """A rating of the page with `key`. Without a `profile`, it is for the one that is being imported into."""

    row: int
    profile: str | None
    key: str
    vote: Vote
    name: str = ""
    """What the report calls the page, if the rating is skipped."""
    starred: bool = False
    notes: str = ""


@dataclass(slots=True)
class ImportedNote:
    row: int
    profile: str
    key: str
    text: str


@dataclass(slots=True)
class ImportedMark:
    row: int
    profile: str
    key: str
    mark: Literal["saved", "hidden"]
    at: int


@dataclass(slots=True)
class ImportedPageState:
    """A profile's read state, events, interest level or pick for the page with `key`."""

    row: int
    profile: str
    key: str
    kind: str
    values: tuple[int | str | None, ...]


@dataclass(slots=True)
class ImportedPreference:
    """How much a profile wants of a source."""

    row: int
    profile: str
    url: str
    title: str | None
    level: SourceLevel


@dataclass(frozen=True, slots=True)
class Skip(Shaped):
    """A row that was not imported."""

    row: int
    reason: str
    name: Annotated[str, Json("The row's title or address, if it has one.")] = ""
    code: Annotated[str | None, Json("The cause, if it is one that has a remedy.", optional=True)] = None

    def with_remedy(self, remedies: dict[str, str]) -> str:
        return BadInput(self.reason, code=self.code).with_remedy(remedies)


ProfileRecord = ImportedProfile | ImportedNote | ImportedMark | ImportedPageState | ImportedPreference
Record = ImportedPage | ImportedSource | ImportedRating | ProfileRecord | Skip


class ParsedFile(NamedTuple):
    format: str
    records: Iterable[Record]
    is_guess: bool = False
    """Whether only their content, and no name, showed where the addresses are."""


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
