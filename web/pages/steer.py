"""The Steer page: wishes, tried on one list or saved for all."""

from dataclasses import replace
from itertools import groupby, starmap

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from ...service import BadInput
from ...service.preferences import controls
from ...service.preferences.controls import Wish
from . import forms
from .base import blueprint, current_profile, library
from .list_state import ListState, list_state
from .list_summary import wish_in_words

_REMOVE = 0
"""The priority that takes off a wish with no control of its own."""


def _asked_expression() -> str:
    """From the expression's own field, or from the controls."""
    if "order" in request.form:
        return forms.text("order")
    others = [name for name in request.values if name.rstrip("0123456789") == controls.OTHER]
    wishes = {
        kind: Wish(forms.text(kind), priority)
        for kind in (*controls.KINDS, *others)
        if (priority := forms.whole(f"{kind}_priority", controls.USUAL_PRIORITY)) != _REMOVE
    }
    return controls.edited(list_state().preference, wishes)


def _in_words(expression: str) -> str:
    levels = groupby(controls.wishes_in(expression).items(), key=lambda entry: entry[1].priority)
    return ", then ".join(" and ".join(starmap(wish_in_words, level)) for _, level in levels)


def _render(state: ListState, expression: str) -> str:
    wishes = controls.wishes_in(state.preference)
    return render_template(
        "steer.html",
        state=state,
        expression=expression,
        in_words=_in_words(expression),
        wishes={**dict.fromkeys(controls.KINDS, Wish()), **wishes},
        others={kind: wish_in_words(kind, wish) for kind, wish in wishes.items() if kind not in controls.KINDS},
        choices=controls.CHOICES,
        priorities=controls.PRIORITIES,
        mutes=current_profile().mutes(),
    )


def show() -> str:
    """The page after a refusal. If the address itself is at fault, it starts from the saved preference."""
    try:
        return _render(list_state(), list_state().preference)
    except BadInput:
        saved = current_profile().settings().preference
        return _render(ListState(saved), saved)


@blueprint.get("/steer")
@forms.on_mistake(show)
def steer() -> str:
    """With the controls' values in its address, it shows what they would come to."""
    is_preview = request.args.keys() & controls.KINDS
    return _render(list_state(), _asked_expression() if is_preview else list_state().preference)


@blueprint.post("/steer")
@forms.on_mistake(show)
def apply_wishes() -> ResponseReturnValue:
    state, expression = list_state(), library().pages.check_order(_asked_expression())
    if not forms.ticked("keep"):
        return forms.go("today", **state.trying(expression).query())
    if state.saved not in (request.form.get("saved", state.saved), expression):
        now = _in_words(state.saved) or "nothing"
        raise BadInput(f"Your saved preference has been changed elsewhere, to: {now}. Save again to replace that")
    current_profile().configure(preference=expression)
    undo = {"order": state.saved, "saved": expression, "keep": "1"}
    message = "Your preference is saved." if expression else "Your preference is cleared."
    forms.offer_undo(message, url_for("pages.apply_wishes"), undo)
    return forms.go("today", **replace(state, tried=None).query())
