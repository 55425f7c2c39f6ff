"""Rating, saving and hiding a page, from a card or from a feed's rating link."""

from typing import Any

from flask import flash, jsonify, render_template, request
from flask.typing import ResponseReturnValue

from ...common.records import Page, UserState
from ...service import BadInput, LikelierError
from ...service.profiles import Profile
from ..errors import message_of, status_of
from . import forms
from .base import blueprint, current_profile, library
from .cards import as_result, card_list
from .filters import counted

_MARKS = {"saved": ("No longer saved.", "Saved."), "hidden": ("No longer hidden.", "Hidden from your lists.")}


def _values(state: UserState) -> dict[str, int]:
    """A state as its buttons send it, where 0 removes a rating or a mark."""
    return {"stars": state.stars or 0, "saved": int(state.saved), "hidden": int(state.hidden)}


@blueprint.get("/state")
def states() -> ResponseReturnValue:
    listing = card_list(as_result([library().pages.get(page_id) for page_id in forms.ids("pages")]))
    return jsonify({item.page.id: _values(listing.state(item.page)) for item in listing.items})


@blueprint.post("/state")
def set_state() -> ResponseReturnValue:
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
    """Make the change asked for. Return a message, and the fields that undo the change."""
    profile, page = current_profile(), library().pages.get(forms.whole("page"))
    state = profile.user_states([page]).get(page.id) or UserState()
    before = _values(state)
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
    return message, undo | {"imported": state.imported}


def _rate(profile: Profile, page: Page, stars: int) -> str:
    """Rate a page. Return a message, which tells a new profile how many more likes it needs."""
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
    return render_template("confirm.html", page=page, stars=_asked_stars(), listing=card_list(as_result([page])))


@blueprint.post("/confirm")
def rate_confirmed() -> ResponseReturnValue:
    url, stars = forms.text("url"), _asked_stars()
    current_profile().rate(url, stars)
    return forms.go("confirm", url=url, stars=stars)
