"""What a `Library` answers with."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated

from ..common.records import Page
from ..common.shapes import OMIT, Json, Shaped
from ..profile.ratings import LIKES_NEEDED


@dataclass(frozen=True, slots=True)
class Influence(Shaped):
    """A rated page behind a score. `contribution` is the part of the score that it gave."""

    url: str
    title: str
    rating: int | None
    contribution: float


@dataclass(frozen=True, slots=True)
class Because(Shaped):
    """The rated pages and the words behind a score."""

    pages: list[Influence] = field(default_factory=list)
    words: list[str] = field(default_factory=list)

    def sentence(self) -> str:
        """The reason in plain words; empty when there is none."""
        titles = " and ".join(f"“{page.title or page.url}”" for page in self.pages[:2])
        return ": ".join(filter(None, [titles and f"Like {titles}", ", ".join(self.words)]))


@dataclass(frozen=True, slots=True)
class Item(Shaped):
    """A page in a list."""

    page: Annotated[Page, Json(inline=True)]
    score: float
    layer: Annotated[int, Json("From 1. No page in a later layer is preferred to this one.")]
    because: Because = field(default_factory=Because)
    unmet: Annotated[list[str], Json("The stated preferences that the page misses.")] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Result(Shaped):
    """A list. While `ready` is false, `items` are the predetermined pages to rate and `likes_needed` is above 0."""

    ready: bool
    items: list[Item]
    likes_needed: Annotated[int, Json("How many more likes will make it ready.")] = 0
    muted: Annotated[int, Json("How many pages the profile's mutes kept out.")] = 0
    order: Annotated[str, Json("The expression that the list follows.")] = ""
    next: Annotated[str | None, Json("A `cursor` to the items after these, in the same frozen order.")] = None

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
    """A cluster of liked pages: its label, its part of the list from 0 to 1, its size and its most typical pages."""

    words: list[str]
    share: float
    likes: int
    examples: Annotated[list[Page], OMIT]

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
class Evaluation(Shaped):
    """`scorers` is empty when there are too few ratings to tell. `verdict` says what it all means in one sentence."""

    likes: int
    dislikes: int
    scorers: list[Accuracy]
    verdict: str
