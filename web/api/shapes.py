"""What answers look like, for the OpenAPI document. The answers themselves come from each result's `to_json`."""

from datetime import datetime
from typing import Annotated, Generic, Literal, NotRequired, TypedDict, TypeVar

from msgspec import Meta

from .fields import Scorer, Stars

T = TypeVar("T")


def said(description: str) -> Meta:
    return Meta(description=description)


Moment = Annotated[datetime, Meta(tz=True)]


class Failure(TypedDict):
    message: Annotated[str, said("One line that names the cause.")]


class Listing(TypedDict, Generic[T]):
    items: list[T]


class Health(TypedDict):
    status: Literal["ok"]


class Page(TypedDict):
    url: Annotated[str, said("The address as it was given.")]
    title: str
    site: str
    language: Annotated[str | None, said("An ISO 639 code.")]
    published: Annotated[Moment | None, said("In UTC.")]
    minutes: Annotated[int, said("Reading time.")]
    keywords: Annotated[dict[str, int], said("The commonest stems, with their counts.")]
    words: Annotated[list[str], said("A real word for each stem.")]
    excerpt: str
    text: NotRequired[Annotated[str, said("The main text, when asked for.")]]


class Influence(TypedDict):
    url: str
    title: str
    rating: int | None
    contribution: Annotated[float, said("The part of the score that this page gave.")]


class Because(TypedDict):
    """The rated pages and the words behind a score."""

    pages: list[Influence]
    words: list[str]


class Item(Page):
    """A page in a list."""

    score: float
    layer: Annotated[int, Meta(ge=1, description="No page in a later layer is preferred to this one.")]
    because: Because
    unmet: Annotated[list[str], said("The stated preferences that the page misses.")]


class Result(TypedDict):
    ready: Annotated[bool, said("While false, `items` holds the predetermined pages to rate.")]
    items: list[Item]
    likes_needed: Annotated[int, said("How many more likes will make it ready.")]
    muted: Annotated[int, said("How many pages the profile's mutes kept out.")]
    order: Annotated[str, said("The expression that the list follows.")]
    next: Annotated[str | None, said("A `cursor` to the items after these, in the same frozen order.")]


class Rated(TypedDict):
    url: str
    rating: Stars


class Rating(Rated):
    title: str
    imported: Annotated[bool, said("Whether it came from an imported file.")]


class Preference(TypedDict):
    order: Annotated[str, said("The expression, to pass as `order`.")]
    words: Annotated[list[str], said("Its parts in plain words, the one that matters most first.")]


class Profile(TypedDict):
    name: str
    ready: Annotated[bool, said("Whether it has the three likes that a list needs.")]
    likes: int
    ratings: int
    scorer: Scorer
    preference: str
    latest_three: bool
    phrase: str


class Mute(TypedDict):
    kind: Literal["word", "site"]
    value: str


class Interest(TypedDict):
    """A cluster of liked pages."""

    words: list[str]
    share: Annotated[float, said("Its part of the list, from 0 to 1.")]
    likes: int
    examples: Annotated[list[str], said("The addresses of its most typical pages.")]


class Taste(TypedDict):
    interests: list[Interest]
    liked_words: Annotated[dict[str, float], said("Weights up to 1, strongest first.")]
    disliked_words: dict[str, float]


class Accuracy(TypedDict):
    """How one scorer did on held-out ratings."""

    scorer: Scorer
    auc: Annotated[float, said("How often a like scored above an unrated page; 0.5 is chance.")]
    over_dislikes: Annotated[float | None, said("How often a like scored above a dislike.")]
    in_top_20: Annotated[float, said("The part of the likes that made the list.")]


class Evaluation(TypedDict):
    likes: int
    dislikes: int
    scorers: Annotated[list[Accuracy], said("Empty when there are too few ratings to tell.")]
    verdict: str


class Skip(TypedDict):
    row: int
    reason: str


class Report(TypedDict):
    """What became of each row of a file."""

    format: str
    read: int
    added: int
    known: int
    skipped: list[Skip]
    id: Annotated[int | None, said("For undoing it; null when nothing was added.")]


class PastImport(TypedDict):
    id: int
    name: str
    format: str
    imported_at: Moment
    added: int
    known: int
    skipped: int


class Undone(TypedDict):
    """How many of each were taken back."""

    pages: int
    ratings: int
    sources: int


class Source(TypedDict):
    """An option is null where the default applies."""

    id: int
    url: str
    title: str | None
    kind: Annotated[Literal["feed", "sitemap", "site", "page"] | None, said("Null until it has been read.")]
    next_crawl: Annotated[Moment | None, said("Null while it is paused.")]
    last_success: Moment | None
    error: str | None
    pages: int
    rated: Annotated[int, said("How many of its pages you have rated.")]
    liked: int
    problems: Annotated[int, said("How many of its addresses gave no page.")]
    paused: bool
    depth: int | None
    max_pages: int | None
    delay: float | None
    schedule: str | None
    predetermined: bool
    allow_private: bool


class Removed(TypedDict):
    pages: Annotated[int, said("How many pages went with it.")]


class Problem(TypedDict):
    url: str
    reason: str


class Progress(TypedDict):
    running: Annotated[bool, said("Whether any process is crawling.")]
    done: Annotated[int, said("How many addresses it has dealt with.")]
    waiting: Annotated[int, said("How many are still to fetch.")]
