"""Pages' images through this server: the route, and the template filters that lead to it."""

from flask import Blueprint, Response, request
from markupsafe import Markup

from ..common.errors import NotFound
from ..common.records import Page
from .route_flags import Pool, public, runs_in
from .sessions import owners_library

_HEADERS = {
    "Cache-Control": "private, max-age=2592000, immutable",
    # Whatever an SVG file holds, it can then neither run nor load anything, even when opened by itself.
    "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:",
    "X-Robots-Tag": "noindex",
}

blueprint = Blueprint("images", __name__)


@blueprint.get("/images/<int:page_id>/<signature>")
@public
@runs_in(Pool.IMAGES)
def image(page_id: int, signature: str) -> Response:
    try:
        found = owners_library().images.get(page_id, signature)
    except NotFound as error:
        return Response(str(error), 404, mimetype="text/plain")
    return Response(found.data, content_type=found.media_type, headers=_HEADERS)


@blueprint.app_template_filter()
def article_html(page: Page) -> Markup:
    """The article of a page that was read with `html=True`. It was sanitised before it was stored."""
    return Markup(owners_library().images.article(page, f"{request.script_root}/"))


@blueprint.app_template_filter()
def image_src(page: Page) -> str | None:
    return owners_library().images.picture(page, f"{request.script_root}/") if page.image else None
