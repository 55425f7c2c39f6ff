"""What a `Library` answers with."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Annotated, Literal

from ..common.feedback import InterestLevel, SourceLevel
from ..common.records import Page
from ..common.shapes import OMIT, Json, Shaped
from ..profile.ratings import LIKES_NEEDED

Action = Literal["rated", "saved", "opened"]


@dataclass(frozen=True, slots=True)
class Influence(Shaped):
    """A page behind a score. `contribution` is the part of the score that it gave."""

    url: str
    title: str
    rating: int | None
    contribution: float
    action: Annotated[Action | None, Json("What the profile did with it. Null in a list of related pages.")] = "rated"


@dataclass(frozen=True, slots=True)
class Because(Shaped):
    """The pages, the words and the source or author behind a score."""

    pages: list[Influence] = field(default_factory=list)
    words: Annotated[list[str], Json("Each is in the page and in the first of `pages`.")] = field(default_factory=list)
    source: Annotated[str | None, Json("The page's source or site, if a liking for it counted.")] = None
    source_level: Annotated[SourceLevel | None, Json("The level set for it, or null if the liking was learnt.")] = None
    author: Annotated[str | None, Json("One of the page's authors, if a liking for them counted.")] = None
    exploring: Annotated[bool, OMIT] = False

    def sentence(self) -> str:
        """The reason in plain words; empty when there is none."""
        if self.exploring:
            return "Exploring: something different from what you usually read"
        return ". ".join(filter(None, [self.origin(), self._likeness()]))

    def origin(self) -> str:
        """The part of the reason that is about the author or the source; empty when there is none."""
        if self.author:
            return f"By {self.author}, whose pages you tend to like"
        if self.source_level:
            wish = "always want" if self.source_level == "always" else "want more of"
            return f"From {self.source}, which you {wish}"
        return f"From {self.source}, whose pages you tend to like" if self.source else ""

    def _likeness(self) -> str:
        if not self.pages:
            return ""
        first = self.pages[0]
        did = f", which you {first.action}" if first.action in ("saved", "opened") else ""
        return ": ".join(filter(None, [f"Like “{first.title or first.url}”{did}", ", ".join(self.words)]))


@dataclass(frozen=True, slots=True)
class Item(Shaped):
    """A page in a list."""

    page: Annotated[Page, Json(inline=True)]
    score: float
    layer: Annotated[int, Json("From 1. No page in a later layer is preferred to this one.")]
    because: Because = field(default_factory=Because)
    unmet: Annotated[list[str], Json("The stated preferences that the page misses.")] = field(default_factory=list)
    new: Annotated[bool, Json("Whether it has arrived since the profile's last visit.")] = False
    exploring: Annotated[bool, Json("Whether it was drawn by lot from outside the profile's interests.")] = False


@dataclass(frozen=True, slots=True)
class Result(Shaped):
    """A list. While `ready` is false, `items` are the predetermined pages to rate and `likes_needed` is above 0."""

    ready: bool
    items: list[Item]
    likes_needed: Annotated[int, Json("How many more likes will make it ready.")] = 0
    muted: Annotated[int, Json("How many pages the profile's mutes kept out.")] = 0
    order: Annotated[str, Json("The expression that the list follows.")] = ""
    next: Annotated[str | None, Json("A `cursor` to the items after these, in the same frozen order.")] = None
    arrivals: Annotated[int, Json("How many unread pages have arrived since the profile's last visit.")] = 0
    missing_subjects: Annotated[list[str], Json("The subjects in a new profile's phrase that the library lacks.")] = (
        field(default_factory=list)
    )

    @property
    def likes(self) -> int:
        """Progress through the profiling stage, from 0 to 3."""
        return LIKES_NEEDED - self.likes_needed


@dataclass(frozen=True, slots=True)
class Rating(Shaped):
    page: Annotated[Page, OMIT]
    stars: Annotated[int, Json("From 1 to 5.", name="rating")]
    imported: Annotated[bool, Json("Whether it came from an imported file.")]
    rated_at: Annotated[datetime, OMIT]

    @property
    def url(self) -> Annotated[str, Json()]:
        return self.page.url

    @property
    def title(self) -> Annotated[str, Json()]:
        return self.page.title


@dataclass(frozen=True, slots=True)
class Interest(Shaped):
    """A cluster of liked, saved or opened pages, with its part of the list from 0 to 1 and its most typical pages."""

    words: list[str]
    share: float
    likes: int
    examples: Annotated[list[Page], OMIT]
    id: Annotated[int, Json("That of its most typical page.")]
    level: InterestLevel
    label: str

    @property
    def example_urls(self) -> Annotated[list[str], Json(name="examples")]:
        return [page.url for page in self.examples]


@dataclass(frozen=True, slots=True)
class Taste(Shaped):
    """What a profile has taught. Word weights run up to 1, strongest first."""

    interests: list[Interest]
    liked_words: dict[str, float]
    disliked_words: dict[str, float]


@dataclass(frozen=True, slots=True)
class Accuracy(Shaped):
    """How one scorer did on held-out ratings."""

    scorer: str
    auc: Annotated[float, Json("How often a like scored above an unrated page; 0.5 is chance.")]
    over_dislikes: Annotated[float | None, Json("How often a like scored above a dislike, if there are enough.")]
    in_top_20: Annotated[float, Json("The part of the likes that made the list.")]


@dataclass(frozen=True, slots=True)
class Replay(Shaped):
    """The profile's own days, each ranked again from earlier ones. The shares are of cards opened, saved or liked."""

    days: int
    cards: Annotated[int, Json("How many were looked at: the first third of each day's.")]
    ours: float
    newest_first: float


@dataclass(frozen=True, slots=True)
class Week(Shaped):
    """The cards that were first seen in one week, and how many of them were opened."""

    start: Annotated[date, OMIT]
    seen: int
    opened: int

    @property
    def monday(self) -> Annotated[str, Json(name="start")]:
        return self.start.isoformat()

    @property
    def share(self) -> Annotated[float, Json()]:
        return self.opened / self.seen if self.seen else 0.0


@dataclass(frozen=True, slots=True)
class Evaluation(Shaped):
    """`scorers` is empty when there are too few ratings to tell. `verdict` says what it all means."""

    likes: int
    dislikes: int
    scorers: list[Accuracy]
    verdict: str
    replay: Annotated[Replay | None, Json("Null until there are three days of reading to replay.")] = None
