"""The front page: first run while the library is empty, then pages to rate, then the day's list."""

import time
from datetime import datetime

from flask import render_template
from flask.typing import ResponseReturnValue

from ...service.results import Result
from . import forms
from .base import blueprint, current_profile, library
from .cards import CardList, card_list
from .list_state import list_state
from .paging import kept_list
from .sources import first_run


@blueprint.get("/")
def today() -> ResponseReturnValue:
    if not library().pages.any():
        return first_run()
    listing = kept_list("Today", list_state().fetch)
    if not listing.result.ready:
        return _pages_to_rate(listing)
    now = datetime.fromtimestamp(time.time())
    return render_template("today.html", result=listing.result, listing=listing, now=now)


def _pages_to_rate(listing: CardList | None = None) -> str:
    listing = listing or card_list(current_profile().recommend())
    return render_template(
        "profiling.html",
        result=listing.result,
        listing=listing,
        phrase=current_profile().settings().phrase,
        progress=library().sources.progress(),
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
