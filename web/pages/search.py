"""The Search page."""

from . import forms
from .base import blueprint, library
from .collections import show_pages


@blueprint.get("/search")
def search() -> str:
    query = forms.text("q")
    return show_pages(
        "search.html", lambda limit, offset: library().pages.search(query, limit=limit, offset=offset), query=query
    )
