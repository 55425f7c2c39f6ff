"""The Search page."""

from flask import render_template

from . import forms
from .base import blueprint, library
from .paging import by_offset, kept_list


@blueprint.get("/search")
def search() -> str:
    query = forms.text("q")
    found = by_offset(lambda limit, offset: library().pages.search(query, limit=limit, offset=offset))
    return render_template("search.html", listing=kept_list("Search", found), query=query)
