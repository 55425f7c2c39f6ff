"""Plain lists of pages: saved, hidden and rated."""

from flask import render_template

from ...service.profiles import Mark
from .base import blueprint, current_profile
from .cards import CardList
from .paging import by_offset, kept_list


def _marked(title: str, mark: Mark) -> CardList:
    return kept_list(title, by_offset(lambda limit, offset: current_profile().marked(mark, limit=limit, offset=offset)))


@blueprint.get("/saved")
def saved() -> str:
    return render_template("saved.html", listing=_marked("Saved", "saved"))


@blueprint.get("/profile/hidden")
def hidden() -> str:
    return render_template("hidden.html", listing=_marked("Hidden", "hidden"))


@blueprint.get("/profile/ratings")
def ratings() -> str:
    rated = by_offset(lambda limit, offset: [one.page for one in current_profile().ratings(limit=limit, offset=offset)])
    return render_template("ratings.html", listing=kept_list("Ratings", rated))
