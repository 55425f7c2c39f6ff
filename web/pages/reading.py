"""The reading view: a page's article, its player, and where to go from it."""

import re

from flask import make_response, render_template, request, url_for
from werkzeug import Response

from ...common.records import Page
from ..headers import CONTENT_SECURITY_POLICY
from . import forms
from .base import blueprint, current_profile, library
from .cards import as_result, card_list
from .events import record_opening
from .filters import player_of
from .paging import neighbours

RELATED = 4


@blueprint.get("/read/<int:page_id>")
def read(page_id: int) -> Response:
    page = library().pages.get(page_id, text=True, html=True)
    open_pending = record_opening(page_id)
    related = [item.page for item in current_profile().related(page_id, limit=RELATED).items if item.because.words]
    playing = forms.ticked("play") and player_of(page) is not None
    here = url_for("pages.read", page_id=page_id, list=request.args.get("list"), via="return")
    response = make_response(
        render_template(
            "read.html",
            page=page,
            paragraphs=[] if page.html else _paragraphs(page),
            listing=card_list(as_result([page]), back=here),
            around=neighbours(page),
            related=related,
            playing=playing,
            here=here,
            open_pending=open_pending,
        )
    )
    if playing:
        # Only once Play is pressed. Episodes redirect from host to host, and an article's own markup has no media.
        response.headers["Content-Security-Policy"] = f"{CONTENT_SECURITY_POLICY}; media-src http: https:"
    return response


def _paragraphs(page: Page) -> list[str]:
    """The plain text, without a first line that repeats the title."""
    paragraphs = [one.strip("\r\n") for one in re.split(r"\n[ \t\r]*\n", page.text or "") if one.strip()]
    return paragraphs[1:] if paragraphs[:1] == [page.title] else paragraphs
