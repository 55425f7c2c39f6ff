"""The reading view: a page's article, its player, and where to go from it."""

import re
from contextlib import suppress
from functools import reduce

from flask import current_app, make_response, render_template, request, url_for
from werkzeug import Response

from ...common.records import Page
from ...service import StoreError
from ..headers import CONTENT_SECURITY_POLICY
from . import forms
from .base import blueprint, current_profile, library
from .cards import as_result, card_list
from .events import record_opening
from .filters import player_of
from .paging import neighbours

RELATED = 4

MAX_PAGES_SCANNED = 5000
"""Finding related pages scans the library. In a larger one they are fetched after the article."""


@blueprint.get("/read/<int:page_id>")
def read(page_id: int) -> Response:
    page = library().pages.get(page_id, text=True, html=True)
    open_pending = record_opening(page_id)
    playing = forms.ticked("play") and player_of(page) is not None
    here = url_for("pages.read", page_id=page_id, list=request.args.get("list"), via="return")
    notes = current_profile().notes(page_id)
    response = make_response(
        render_template(
            "read.html",
            page=page,
            notes=notes,
            paragraphs=[] if page.html else _paragraphs(page, notes),
            listing=card_list(as_result([page]), back=here),
            around=neighbours(page),
            related=_related(page_id) if library().pages.count() <= MAX_PAGES_SCANNED else None,
            playing=playing,
            here=here,
            fetching=_request_article(page_id),
            open_pending=open_pending,
        )
    )
    if playing:
        # Only once Play is pressed. Episodes redirect from host to host, and an article's own markup has no media.
        response.headers["Content-Security-Policy"] = f"{CONTENT_SECURITY_POLICY}; media-src http: https:"
    return response


@blueprint.get("/read/<int:page_id>/related")
def read_next(page_id: int) -> str:
    return render_template("parts/read_next.html", related=_related(page_id))


def _related(page_id: int) -> list[Page]:
    return [item.page for item in current_profile().related(page_id, limit=RELATED).items if item.because.words]


@blueprint.get("/read/<int:page_id>/fetching")
def fetching(page_id: int) -> str:
    """The notice that the article is on its way, which the page asks for until it has come."""
    pending, page = _request_article(page_id), library().pages.get(page_id, html=True)
    here = url_for("pages.read", page_id=page_id, list=request.args.get("list"), via="return")
    return render_template("parts/fetching.html", page=page, fetching=pending, here=here)


def _request_article(page_id: int) -> bool:
    """Ask for a page that lacks its HTML to be fetched. Return whether this server is about to do so."""
    with suppress(StoreError):
        return library().pages.request_article(page_id) and current_app.config["CRAWLING"]
    return False


def _paragraphs(page: Page, notes: list[str]) -> list[str]:
    """The plain text, without a first line that repeats the title, or the notes that an import put at its end."""
    text = reduce(str.removesuffix, notes, page.text or "")
    paragraphs = [one.strip("\r\n") for one in re.split(r"\n[ \t\r]*\n", text) if one.strip()]
    return paragraphs[1:] if paragraphs[:1] == [page.title] else paragraphs
