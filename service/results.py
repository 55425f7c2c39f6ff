"""What a `Library` answers with. Each `to_json` gives the shape that the API and `--json` print."""

from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from ..common.records import Page
from ..profile.ratings import LIKES_NEEDED


@dataclass(frozen=True, slots=True)
class Influence:
    """A rated page behind a score. `contribution` is the part of the score that it gave."""

    url: str
    title: str
    rating: int | None
    contribution: float


@dataclass(frozen=True, slots=True)
class Because:
    pages: list[Influence] = field(default_factory=list)
    words: list[str] = field(default_factory=list)

    def sentence(self) -> str:
        """The reason in plain words; empty when there is none."""
        titles = " and ".join(f"“{page.title or page.url}”" for page in self.pages[:2])
        return ": ".join(filter(None, [titles and f"Like {titles}", ", ".join(self.words)]))


@dataclass(frozen=True, slots=True)
class Item:
    page: Page
    score: float
    layer: int
    because: Because = field(default_factory=Because)
    unmet: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        pages = [
            {"url": page.url, "title": page.title, "rating": page.rating, "contribution": page.contribution}
            for page in self.because.pages
        ]
        because = {"pages": pages, "words": self.because.words}
        return self.page.to_json() | {"score": self.score, "layer": self.layer, "because": because, "unmet": self.unmet}


@dataclass(frozen=True, slots=True)
class Result:
    """A list. While `ready` is false, `items` are the predetermined pages to rate and `likes_needed` is above 0."""

    ready: bool
    items: list[Item]
    likes_needed: int = 0
    muted: int = 0
    """How many pages the profile's mutes kept out."""
    order: str = ""
    """The expression that the list follows."""
    next: str | None = None
    """A cursor to the items after these, in the same frozen order."""

    @property
    def likes(self) -> int:
        """Progress through the profiling stage, from 0 to 3."""
        return LIKES_NEEDED - self.likes_needed

    def to_json(self) -> dict[str, Any]:
        return {
            "ready": self.ready,
            "items": [item.to_json() for item in self.items],
            "likes_needed": self.likes_needed,
            "muted": self.muted,
            "order": self.order,
            "next": self.next,
        }


@dataclass(frozen=True, slots=True)
class Rating:
    page: Page
    stars: int
    imported: bool
    rated_at: datetime

    def to_json(self) -> dict[str, Any]:
        return {"url": self.page.url, "rating": self.stars, "title": self.page.title, "imported": self.imported}


@dataclass(frozen=True, slots=True)
class Interest:
    """A cluster of liked pages: its label, its part of the list from 0 to 1, its size and its most typical pages."""

    words: list[str]
    share: float
    likes: int
    examples: list[Page]


@dataclass(frozen=True, slots=True)
class Taste:
    """What a profile has taught. Word weights run up to 1, strongest first."""

    interests: list[Interest]
    liked_words: dict[str, float]
    disliked_words: dict[str, float]

    def to_json(self) -> dict[str, Any]:
        interests = [
            {"words": one.words, "share": one.share, "likes": one.likes, "examples": [p.url for p in one.examples]}
            for one in self.interests
        ]
        return {"interests": interests, "liked_words": self.liked_words, "disliked_words": self.disliked_words}


@dataclass(frozen=True, slots=True)
class Accuracy:
    """How one scorer did on held-out ratings.

    `auc` is how often a held-out like scored above an unrated page (0.5 is chance), `over_dislikes` how often above a
    held-out dislike (None without enough of those), and `in_top_20` the part of held-out likes that made the list.
    """

    scorer: str
    auc: float
    over_dislikes: float | None
    in_top_20: float


@dataclass(frozen=True, slots=True)
class Evaluation:
    """`scorers` is empty when there are too few ratings to tell. `verdict` says what it all means in one sentence."""

    likes: int
    dislikes: int
    scorers: list[Accuracy]
    verdict: str

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
