"""The Search page."""

from flask import render_template
from markupsafe import Markup, escape

from ...common.passages import Passage
from . import forms
from .base import blueprint, library
from .paging import by_offset, kept_list


@blueprint.get("/search")
def search() -> str:
    query, pages = forms.text("q"), library().pages
    listing = kept_list("Search", by_offset(lambda limit, offset: pages.search(query, limit=limit, offset=offset)))
    found = pages.find(query, among=[item.page.id for item in listing.items])
    passages = {hit.page.id: _marked(hit.passage) for hit in found.items if hit.passage}
    return render_template("search.html", listing=listing, query=query, found=found, passages=passages)


def _marked(passage: Passage) -> Markup:
    pieces = (
        Markup("<mark>{}</mark>").format(text) if is_match else escape(text) for text, is_match in passage.pieces()
    )
    return Markup().join(pieces)
