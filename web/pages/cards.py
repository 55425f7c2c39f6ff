"""Cards, and the three things that a person can say about a page: rate it, save it, hide it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flask import abort, flash, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ...common.records import Page, UserState
from ...service import BadInput, LikelierError, NotFound
from ...service.profiles import Profile
from ...service.results import Item, Result
from ..errors import message_of, status_of
from . import forms
from .base import blueprint, current_profile, library
from .filters import counted

_MARKS = {"saved": ("No longer saved.", "Saved."), "hidden": ("No longer hidden.", "Hidden from your lists.")}


@dataclass(frozen=True, slots=True)
class Deck:
    """A list's cards, with what all of their controls send along. Addresses are built once, for speed."""

    items: Sequence[Item]
    user_states: dict[int, UserState]
    order: str
    steps: Sequence[str]
    among: str
    addresses: dict[str, str]

    def standing(self, page: Page) -> UserState:
        return self.user_states.get(page.id) or UserState()


def deck_of(entries: Sequence[Item | Page], *, order: str = "", steps: Sequence[str] = ()) -> Deck:
    items = [entry if isinstance(entry, Item) else Item(entry, 0, 1) for entry in entries]
    pages = [item.page for item in items]
    profile = current_profile()
    addresses = {name: url_for(f"pages.{name}") for name in ("set_standing", "tweak", "mute")}
    among = ",".join(str(page.id) for page in pages)
    return Deck(items, profile.user_states(pages), order, steps, among, addresses)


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


def _values(standing: UserState) -> dict[str, int]:
    """As the buttons send them, where 0 removes a rating or a mark."""
    return {"stars": standing.stars or 0, "saved": int(standing.saved), "hidden": int(standing.hidden)}


@blueprint.get("/standing")
def user_states() -> ResponseReturnValue:
    pages = [library().pages.get(page_id) for page_id in forms.ids("pages")]
    known = current_profile().user_states(pages)
    return jsonify({page.id: _values(known.get(page.id) or UserState()) for page in pages})


@blueprint.post("/standing")
def set_standing() -> ResponseReturnValue:
    if request.accept_mimetypes.best == "application/json":
        try:
            message, undo = _change()
            return jsonify(message=message, before={"value": str(undo["value"]), "imported": undo["imported"]})
        except LikelierError as error:
            return jsonify(message=message_of(error)), status_of(error)
    message, undo = _change()
    flash(undo | {"message": message}, "undo")  # pyright: ignore[reportArgumentType]
    return forms.back(f"#page-{undo['page']}")


def _change() -> tuple[str, dict[str, Any]]:
    """What was done, and the form that undoes it."""
    profile, page = current_profile(), library().pages.get(forms.whole("page"))
    standing = profile.user_states([page]).get(page.id) or UserState()
    before = _values(standing)
    name = next((name for name in before if name in request.values), None)
    if name is None:
        raise BadInput("Say what to change: stars, saved or hidden")
    value = forms.whole(name)
    if name in ("saved", "hidden"):
        profile.mark(page.id, name, bool(value))
        message = _MARKS[name][bool(value)]
    elif value:
        message = _rate(profile, page, value)
    else:
        profile.unrate(page.id)
        message = "Rating removed."
    undo = {"page": page.id, "name": name, "value": before[name]}
    return message, undo | {"imported": standing.imported}


def _rate(profile: Profile, page: Page, stars: int) -> str:
    """A new profile hears of its progress here too, since it may be rating in Search or the reading view."""
    needed = profile.likes_needed()
    profile.rate(page.id, stars, imported=forms.ticked("imported"))
    message = f"Rated {counted(stars, 'star')}."
    if not needed:
        return message
    left = profile.likes_needed()
    return f"{message} {counted(left, 'like')} to go." if left else f"{message} Your list is ready."


def _asked_stars() -> int:
    if not 1 <= (stars := forms.whole("stars")) <= 5:
        raise BadInput(f"A rating is a whole number from 1 to 5, not {stars}")
    return stars


@blueprint.get("/confirm")
def confirm() -> str:
    """Where a feed's rating links land. Feed readers fetch links unasked, so only the button rates."""
    page = library().pages.get(forms.text("url"))
    return render_template("confirm.html", page=page, stars=_asked_stars(), deck=deck_of([page]))


@blueprint.post("/confirm")
def rate_confirmed() -> ResponseReturnValue:
    url, stars = forms.text("url"), _asked_stars()
    current_profile().rate(url, stars)
    return forms.go("confirm", url=url, stars=stars)
