"""Adding, choosing and removing profiles."""

from flask import render_template
from flask.typing import ResponseReturnValue

from . import forms
from .base import PROFILE_COOKIE, blueprint, current_profile, library, remember


@blueprint.get("/profiles")
def profiles() -> str:
    mine = library().profiles
    ratings = {name: sum(mine.get(name).count_by_stars().values()) for name in mine.names()}
    return render_template("profiles.html", ratings=ratings)


@blueprint.post("/profiles")
@forms.on_mistake(profiles)
def add_profile() -> ResponseReturnValue:
    return _switch_to(library().profiles.add(forms.text("name")).name)


@blueprint.post("/profiles/switch")
@forms.on_mistake(profiles)
def switch_profile() -> ResponseReturnValue:
    return _switch_to(library().profile(forms.text("to")).name)


def _switch_to(name: str) -> ResponseReturnValue:
    return remember(forms.go("today", profile=name), PROFILE_COOKIE, name)


@blueprint.post("/profiles/remove")
@forms.on_mistake(profiles)
def remove_profile() -> ResponseReturnValue:
    library().profiles.remove(name := forms.text("remove"))
    kept = current_profile().name if current_profile().name in library().profiles.names() else None
    return forms.go("profiles", f"Deleted the profile “{name}”.", profile=kept)
