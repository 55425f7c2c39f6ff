"""What steers a list: the saved preference, the wishes being tried in its place, and a chain of tweaks.

All but the first are in the list's address, so nothing is stored and each tab has its own. The address holds the
tweaks and not their result, so leaving out the last one gives exactly the list before it.

| Query field | Meaning |
|---|---|
| `wishes` | An expression to try in place of the saved preference. Empty tries having none |
| `order` | An expression that comes ahead of the saved preference, as in the API |
| `step` | A tweak, as `page:how:value`. The last is the latest |
| `pages` | The ids of the only pages to list, for a comparison that the ranked list would not show |
| `origin` | The list that the first tweak was made on, if that was not Today |
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from flask import g, request, url_for

from ...service import TooLarge
from ...service.preferences import controls
from ...service.preferences.controls import Wish
from ...service.results import Result
from . import forms
from .base import blueprint, current_profile, library

MAX_STEPS = 30
COMPARISONS = ("over", "closer")

_STEERED_PAGES = ("pages.today", "pages.like", "pages.compared", "pages.steer", "pages.apply_wishes", "pages.tweak")


class Step(NamedTuple):
    """One tweak. In a comparison, `value` is the other page's id."""

    page: int
    how: str
    value: str = ""

    @classmethod
    def parse(cls, text: str) -> "Step":
        page, how, value = (*text.split(":", 2), "", "")[:3]
        return cls(forms.as_whole(page, "page"), how, value)

    def __str__(self) -> str:
        return f"{self.page}:{self.how}:{self.value}"

    @property
    def subject(self) -> object:
        """What the step is about. A later step on the same subject takes its place."""
        if self.how in COMPARISONS:
            return frozenset([str(self.page), self.value])
        if self.how in ("with", "without"):
            return self.value
        return (self.page, "length") if self.how in ("shorter", "longer") else self

    def applied_to(self, order: str) -> str:
        value = self.value
        if self.how in COMPARISONS:
            value = library().pages.get(forms.as_whole(value, "other page")).url
        return library().tweak(self.page, self.how, value or None, order=order or None)


@dataclass(frozen=True)
class ListState:
    """`tried` is None while the saved preference is in force."""

    saved: str
    tried: str | None = None
    steps: tuple[Step, ...] = ()
    pages: tuple[int, ...] = ()
    origin: str = ""

    def __post_init__(self) -> None:
        if len(self.steps) > MAX_STEPS:
            raise TooLarge(f"At most {MAX_STEPS} tweaks can be chained; undo one, or start again from Today")

    @property
    def preference(self) -> str:
        """The wishes in force, as an expression."""
        return self.saved if self.tried is None else self.tried

    @property
    def wishes(self) -> controls.Wishes:
        """The wishes that order this list.

        A list of pages like one page takes only those being tried: a saved wish for one subject would make every such
        list about that subject.
        """
        wishes = {} if self.pages and not self.start else controls.wishes_in(self.preference)
        return controls.without(wishes, controls.wishes_in(self.saved)) if self.start else wishes

    @property
    def live_steps(self) -> list[Step]:
        """The steps that no later one has replaced."""
        latest = {step.subject: at for at, step in enumerate(self.steps)}
        return [self.steps[at] for at in sorted(latest.values())]

    @property
    def start(self) -> int | None:
        """The page that the list is like, if it is such a list."""
        return next((step.page for step in reversed(self.steps) if step.how not in COMPARISONS), None)

    def expression(self) -> str:
        order = controls.expression_of(self.wishes) if self.start or self.pages else self.preference
        for step in self.live_steps:
            order = step.applied_to(order)
        return order

    def fetch(self, limit: int, cursor: str | None = None) -> Result:
        """Today's list, or the pages like `start`."""
        profile = current_profile()
        if cursor:
            return profile.recommend(limit=limit, cursor=cursor)
        if self.start:
            return profile.related(self.start, limit=limit, order=self.expression())
        if self.tried is None and not self.steps:
            return profile.recommend(limit=limit)
        return profile.recommend(limit=limit, order=self.expression() or None, saved_preference=False)

    def is_behind(self, result: Result) -> bool:
        """Whether a kept list follows an earlier saved preference, as after a change in another tab."""
        if self.endpoint != "today" or self.tried is not None:
            return False
        return library().describe_order(result.order) != library().describe_order(self.expression() or "SO(score)")

    def trying(self, expression: str | None) -> Self:
        return replace(self, tried=None if expression == self.saved else expression)

    def with_wish(self, kind: str, wish: Wish | None) -> Self:
        """With one wish set or taken off, and the others as they were."""
        wishes = {**controls.wishes_in(self.preference), kind: wish or Wish()}
        return self.trying(controls.edited(self.saved, wishes))

    def with_step(self, step: Step) -> Self:
        return replace(self, steps=(*self.steps, step))

    def without_step(self, step: Step) -> Self:
        """Without a step's wish, but still like the same page."""
        kept = [one for one in self.steps if one.subject != step.subject]
        state = replace(self, steps=tuple(kept))
        return state if state.start == self.start else state.with_step(Step(self.start or 0, "like"))

    def undone(self) -> Self:
        return replace(self, steps=self.steps[:-1])

    def restarted(self) -> Self:
        """The list before any tweak."""
        return replace(self, steps=())

    def query(self) -> dict[str, Any]:
        """The fields for `url_for`."""
        pages = ",".join(map(str, self.pages)) or None
        return {"wishes": self.tried, "step": list(map(str, self.steps)), "pages": pages, "origin": self.origin or None}

    def fields(self, here: str) -> list[tuple[str, str]]:
        """The same for a form. On a list that is not steered, its address `here` becomes the origin."""
        query = self.query() if request.endpoint in _STEERED_PAGES else {"origin": here}
        steps = [("step", step) for step in query.pop("step", ())]
        return [*steps, *((name, value) for name, value in query.items() if value is not None)]

    @property
    def endpoint(self) -> str:
        return "like" if self.start else "compared" if self.pages or self.origin else "today"

    def url(self) -> str:
        return url_for(f"pages.{self.endpoint}", **self.query())


@blueprint.app_template_global()
def list_state() -> ListState:
    """The state that the request names. On a list that is not steered, such as Search, it is empty."""
    if "list_state" not in g:
        state = ListState(current_profile().settings().preference)
        g.list_state = _named_state(state) if request.endpoint in _STEERED_PAGES else state
    return g.list_state


def _named_state(state: ListState) -> ListState:
    given = request.args
    state = state.trying(given.get("wishes"))
    if ahead := given.get("order", "").strip():
        state = state.trying(f"LSPO({ahead}, {state.preference})" if state.preference else ahead)
    steps = tuple(map(Step.parse, given.getlist("step")))
    return replace(state, steps=steps, pages=tuple(forms.ids("pages")), origin=given.get("origin", ""))
