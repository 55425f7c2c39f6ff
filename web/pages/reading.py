"""The reading view: a page's stored text, and where to go from it."""

from flask import render_template

from .cards import deck_of
from .frame import blueprint, current_profile, library

RELATED = 4


@blueprint.get("/read/<int:page_id>")
def read(page_id: int) -> str:
    page = library().pages.get(page_id, text=True)
    related = [item.page for item in current_profile().related(page_id, limit=RELATED).items]
    return render_template("read.html", page=page, deck=deck_of([page]), related=related)
