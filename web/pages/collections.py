"""Plain lists of pages: saved, hidden and rated."""

from collections.abc import Callable
from typing import Any

from flask import render_template, request, url_for

from ...common.records import Page
from . import forms
from .base import blueprint, current_profile
from .cards import card_list
from .filters import relative

PAGE_SIZE = 20


def show_pages(template: str, fetch: Callable[[int, int], list[Page]], **context: Any) -> str:
    """One screenful from `fetch(limit, offset)`. Asking for one page too many tells whether there are more."""
    offset = forms.whole("offset", 0)
    pages = fetch(PAGE_SIZE + 1, offset)
    more = None
    if len(pages) > PAGE_SIZE:
        more = url_for(request.endpoint or "", q=context.get("query"), offset=offset + PAGE_SIZE)
    return render_template(template, listing=card_list(pages[:PAGE_SIZE]), more=more, **context)


@blueprint.get("/saved")
def saved() -> str:
    return show_pages("saved.html", lambda limit, offset: current_profile().marked("saved", limit=limit, offset=offset))


@blueprint.get("/profile/hidden")
def hidden() -> str:
    return show_pages(
        "hidden.html", lambda limit, offset: current_profile().marked("hidden", limit=limit, offset=offset)
    )


@blueprint.get("/profile/ratings")
def ratings() -> str:
    notes: dict[int, str] = {}

    def fetch(limit: int, offset: int) -> list[Page]:
        found = current_profile().ratings(limit=limit, offset=offset)
        for one in found:
            notes[one.page.id] = "From an import" if one.imported else f"Rated {relative(one.rated_at)}"
        return [one.page for one in found]

    return show_pages("ratings.html", fetch, notes=notes)
