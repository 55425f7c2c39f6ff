"""The Search page."""

from flask import render_template
from markupsafe import Markup, escape

from ...common.passages import Passage
from ...service.search import Hits
from . import forms
from .base import blueprint, library
from .paging import by_offset, kept_list


@blueprint.get("/search")
def search() -> str:
    query, pages = forms.text("q"), library().pages
    listing = kept_list("Search", by_offset(lambda limit, offset: pages.search(query, limit=limit, offset=offset)))
    found = pages.find(query, among=[item.page.id for item in listing.items])
    return render_template("search.html", listing=listing, query=query, found=found, passages=passages_of(found))


def passages_of(found: Hits) -> dict[int, Markup]:
    """Each page's passage with its matches marked, by the page's id."""
    return {hit.page.id: _marked(hit.passage) for hit in found.items if hit.passage}


def _marked(passage: Passage) -> Markup:
    pieces = (
        Markup("<mark>{}</mark>").format(text) if is_match else escape(text) for text, is_match in passage.pieces()
    )
    return Markup().join(pieces)
