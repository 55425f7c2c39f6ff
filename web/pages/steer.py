"""Steering the list with wishes, which order it, and mutes, which filter it."""

from flask import flash, render_template, request
from flask.typing import ResponseReturnValue

from ...service.preferences import controls
from ...service.preferences.controls import Wish
from . import forms
from .base import blueprint, current_profile, library


def _controls() -> dict[str, Wish]:
    return {
        kind: Wish(forms.text(kind), forms.whole(f"{kind}_priority", controls.USUAL_PRIORITY))
        for kind in controls.KINDS
    }


def _asked_order() -> str:
    """From the expression's own form, or from the controls."""
    return forms.text("order") if "order" in request.values else controls.expression_of(_controls())


def _show() -> str:
    return _render(current_profile().settings().preference)


def _render(order: str) -> str:
    profile = current_profile()
    in_order = controls.wishes_in(order)
    return render_template(
        "steer.html",
        order=order,
        in_words=library().describe_order(order) if order else [],
        fits=in_order.keys() <= set(controls.KINDS),
        controls=dict.fromkeys(controls.KINDS, Wish()) | in_order,
        choices=controls.CHOICES,
        priorities=controls.PRIORITIES,
        saved=profile.settings().preference,
        mutes=profile.mutes(),
    )


@blueprint.get("/steer")
@forms.on_mistake(_show)
def steer() -> str:
    return _render(_asked_order()) if request.args.keys() & {"order", *controls.KINDS} else _show()


@blueprint.post("/steer")
@forms.on_mistake(_show)
def apply_wishes() -> ResponseReturnValue:
    order = _asked_order()
    if forms.ticked("keep"):
        current_profile().configure(preference=order)
        return forms.go("today", "Your preference is saved." if order else "Your preference is cleared.")
    if order:
        current_profile().recommend(limit=1, order=order)  # A mistake is refused here, where it can be mended.
    return forms.go("today", order=order or None, alone=1)


@blueprint.post("/mutes")
@forms.on_mistake(_show)
def mute() -> ResponseReturnValue:
    profile, kind, value = current_profile(), forms.text("kind"), forms.text("value")
    on = not forms.ticked("unmute")
    profile.mute(kind, value, on)
    flash(f"{'Muted' if on else 'Unmuted'} “{value[:80]}”.")
    return forms.back("#mutes")
