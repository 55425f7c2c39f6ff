"""The front page: first run while the library is empty, then pages to rate, then the day's list."""

import time
from datetime import datetime

from flask import render_template
from flask.typing import ResponseReturnValue

from ...service.results import Result
from . import forms
from .base import blueprint, current_profile, library
from .cards import CardList, card_list
from .paging import kept_list
from .sources import first_run

_SHORTCUTS = {"Quick reads": "FO(minutes <= 5)", "Long reads": "FO(minutes >= 10)", "This week": "FO(age <= 7)"}


@blueprint.get("/")
def today() -> ResponseReturnValue:
    if not library().pages.any():
        return first_run()
    profile, order, alone = current_profile(), forms.text("order"), forms.ticked("alone")

    def fetch(limit: int, cursor: str | None) -> Result:
        return profile.recommend(limit=limit, cursor=cursor, order=order or None, saved_preference=not alone)

    listing = kept_list("Today", fetch, order=order)
    return _list(listing, order, alone) if listing.result.ready else _pages_to_rate(listing)


def _pages_to_rate(listing: CardList | None = None) -> str:
    listing = listing or card_list(current_profile().recommend())
    return render_template(
        "profiling.html",
        result=listing.result,
        listing=listing,
        phrase=current_profile().settings().phrase,
        progress=library().sources.progress(),
    )


def _list(listing: CardList, order: str, alone: bool) -> str:
    saved = "" if alone else current_profile().settings().preference
    return render_template(
        "today.html",
        result=listing.result,
        listing=listing,
        order=order,
        wishes=[wish for part in (order, saved) if part for wish in library().describe_order(part)],
        undone=library().undo_tweak(order) if order and not alone else None,
        shortcuts=_SHORTCUTS,
        now=datetime.fromtimestamp(time.time()),
    )


@blueprint.post("/phrase")
@forms.on_mistake(_pages_to_rate)
def set_phrase() -> ResponseReturnValue:
    current_profile().configure(phrase=forms.text("phrase"))
    return forms.go("today")


@blueprint.get("/offers")
def offers() -> str:
    """What the profiling page fetches after each rating: the progress, and the pages that would now teach most."""
    profile = current_profile()
    result = profile.recommend() if profile.likes_needed() else Result(ready=True, items=[])
    return render_template("offers.html", result=result, listing=card_list(result))
