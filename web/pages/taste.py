"""The Profile pages: what a profile has taught, and how it learns."""

from typing import cast

from flask import render_template
from flask.typing import ResponseReturnValue

from ...common.feedback import InterestLevel
from . import forms
from .base import blueprint, current_profile, library
from .filters import counted


@blueprint.get("/profile")
def interests() -> str:
    profile = current_profile()
    levels = profile.source_preferences()
    return render_template(
        "interests.html",
        settings=profile.settings(),
        taste=profile.taste(),
        counts=profile.count_by_stars(),
        weeks=profile.weekly_opens(),
        sources=[(source, levels[source.id]) for source in library().sources.labels() if source.id in levels],
    )


@blueprint.post("/profile/interests")
@forms.on_mistake(interests)
def set_interest() -> ResponseReturnValue:
    current_profile().set_interest(forms.whole("interest"), cast(InterestLevel, forms.text("level")))
    return forms.go("interests", _anchor="interests")


@blueprint.get("/profile/learning")
def learning() -> str:
    profile = current_profile()
    return render_template(
        "learning.html", settings=profile.settings(), events=profile.count_events(), encoder=library().encoder_status()
    )


@blueprint.post("/profile/learning")
def switch_learning() -> ResponseReturnValue:
    current_profile().configure(learn_from_reading=forms.ticked("on"))
    return forms.go("learning")


@blueprint.post("/profile/learning/erase")
def erase_events() -> ResponseReturnValue:
    return forms.go("learning", f"Erased {counted(current_profile().erase_events(), 'event')}.")


@blueprint.get("/profile/scorer")
def scorer() -> str:
    profile = current_profile()
    return render_template("scorer.html", settings=profile.settings(), evaluation=profile.evaluate())


@blueprint.post("/profile/scorer")
@forms.on_mistake(scorer)
def choose_scorer() -> ResponseReturnValue:
    settings = current_profile().configure(scorer=forms.text("scorer"), latest_three=forms.ticked("latest_three"))
    return forms.go("scorer", f"Your lists now come from {settings.scorer}.")
