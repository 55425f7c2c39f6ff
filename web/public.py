"""What is served without a log-in: a profile's secret feed, and related pages within a source that opted in."""

from flask import Blueprint, Response, jsonify, request

from ..common.errors import BadInput, LikelierError
from .compression import compressed
from .errors import status_of
from .route_flags import public
from .sessions import owners_library

MAX_RELATED = 50

_PUBLIC_FIELDS = ("url", "title", "published", "minutes", "excerpt")

blueprint = Blueprint("public", __name__)


@blueprint.get("/feed/<secret>.atom")
@public
def feed(secret: str) -> Response:
    response = Response(owners_library().exports.feed(secret, request.url_root), mimetype="application/atom+xml")
    response.headers["X-Robots-Tag"] = "noindex"
    compressed(response).add_etag()
    response.make_conditional(request)
    return response


@blueprint.get("/public/related")
@public
def related() -> Response:
    try:
        result = owners_library().exports.public_related(request.args.get("url", ""), limit=_limit())
    except LikelierError as error:
        # A fault of the server's own could name its files.
        status = status_of(error)
        response = jsonify(message=str(error) if status < 500 else "Related pages are not available just now")
        response.status_code = status
    else:
        pages = [(item.page.to_json(), item.score) for item in result.items]
        response = jsonify(items=[{name: page[name] for name in _PUBLIC_FIELDS} | {"score": s} for page, s in pages])
        response.headers["Cache-Control"] = "public, max-age=300"
    response.access_control_allow_origin = "*"
    return response


def _limit() -> int:
    limit = request.args.get("limit", type=int) if "limit" in request.args else 5
    if limit is None or not 1 <= limit <= MAX_RELATED:
        raise BadInput(f"The limit must be a whole number from 1 to {MAX_RELATED}")
    return limit
