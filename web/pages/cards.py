"""Lists of cards, as the templates take them."""

from collections.abc import Sequence
from dataclasses import dataclass

from flask import abort, flash, redirect, request, url_for

from ...common.records import Page, UserState
from ...service import NotFound
from ...service.results import Item, Result
from . import forms
from .base import current_profile


@dataclass(frozen=True, slots=True)
class CardList:
    """The items to show, the profile's state of each, and the order and tweaks that their menus send along."""

    items: Sequence[Item]
    user_states: dict[int, UserState]
    order: str
    steps: Sequence[str]
    among: str
    addresses: dict[str, str]

    def state(self, page: Page) -> UserState:
        return self.user_states.get(page.id) or UserState()


def card_list(entries: Sequence[Item | Page], *, order: str = "", steps: Sequence[str] = ()) -> CardList:
    items = [entry if isinstance(entry, Item) else Item(entry, 0, 1) for entry in entries]
    pages = [item.page for item in items]
    addresses = {name: url_for(f"pages.{name}") for name in ("set_state", "tweak", "mute")}
    among = ",".join(str(page.id) for page in pages)
    return CardList(items, current_profile().user_states(pages), order, steps, among, addresses)


def more_of(result: Result) -> str | None:
    """The address of the cards that follow these."""
    return result.next and _this_list(result.next)


def continued() -> Result | None:
    """The next cards of a list, if those were asked for. When the list has expired, a fresh one takes its place."""
    if not (cursor := forms.text("cursor")):
        return None
    try:
        return current_profile().recommend(cursor=cursor)
    except NotFound:
        flash("That list has expired, so here is a fresh one.")
        abort(redirect(_this_list(None), 303))


def _this_list(cursor: str | None) -> str:
    kept = {name: request.args.getlist(name) for name in ("order", "step", "alone")}
    return url_for(request.endpoint or "", cursor=cursor, **kept)  # pyright: ignore[reportArgumentType]
