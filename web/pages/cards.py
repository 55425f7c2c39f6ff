"""Lists of cards, as the templates take them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self, get_args

from flask import url_for

from ...common.feedback import SourceLevel
from ...common.records import Page, UserState
from ...service.results import Item, Result
from .base import blueprint, current_profile

PAGE_SIZE = 20

blueprint.record_once(lambda setup: setup.app.jinja_env.globals.update(SOURCE_LEVELS=get_args(SourceLevel)))


@dataclass(frozen=True, slots=True)
class Paging:
    """A kept list's id, and the addresses that lead on from the cards being shown."""

    list_id: int | None
    here: str
    fresh: str
    more: str | None
    next_list: str | None
    """In place of `more`, once the list has grown to its limit."""


@dataclass(frozen=True, slots=True)
class CardList:
    """A result to show, what the profile has said of its pages, and the addresses that every card's forms share."""

    result: Result
    paging: Paging | None
    user_states: dict[int, UserState]
    mutes: set[tuple[str, str]]
    source_levels: dict[int, SourceLevel]
    addresses: dict[str, str]

    @property
    def items(self) -> list[Item]:
        return self.result.items

    @property
    def among(self) -> str:
        """The pages' ids, for a form that compares one of them with the others."""
        return ",".join(str(item.page.id) for item in self.items)

    def batches(self) -> Iterator[Self]:
        """The list in runs of twenty, so that a card's forms name only the cards near it."""
        for start in range(0, len(self.items), PAGE_SIZE):
            yield replace(self, result=replace(self.result, items=self.items[start : start + PAGE_SIZE]))

    def state(self, page: Page) -> UserState:
        return self.user_states.get(page.id) or UserState()

    def controls(self, page: Page) -> dict[str, str]:
        """The value of each control that the page's card has, as its buttons send it. "0" is off."""
        state = self.state(page)
        values = {"stars": state.stars or 0, "saved": state.saved, "hidden": state.hidden, "read": state.read}
        if page.site:
            values["mute_site"] = ("site", page.site) in self.mutes
        if page.authors:
            values["mute_author"] = ("author", page.authors[0]) in self.mutes
        level = {"source_level": self.source_levels.get(page.source_id, "normal")} if page.source_id else {}
        return {name: str(int(value)) for name, value in values.items()} | level


def as_result(pages: Sequence[Page], cursor: str | None = None) -> Result:
    """Pages with no scores or reasons."""
    return Result(ready=True, items=[Item(page, 0, 1) for page in pages], next=cursor)


def card_list(result: Result, paging: Paging | None = None, *, back: str | None = None) -> CardList:
    """Without scripts, a control returns to the list's own address, or else to `back`."""
    profile = current_profile()
    set_state = url_for("pages.set_state", next=paging.here if paging else back)
    addresses = {"tweak": url_for("pages.tweak"), "set_state": set_state}
    states = profile.user_states(item.page for item in result.items)
    return CardList(result, paging, states, set(profile.mutes()), profile.source_preferences(), addresses)
