"""Turning errors into answers: JSON under /api, and a page elsewhere."""

from flask import Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException

from ..common.errors import BadInput, Forbidden, LikelierError, NotFound, TooLarge
from . import remedies
from .throttle import TooManyAttempts

_STATUSES = ((TooManyAttempts, 429), (TooLarge, 413), (BadInput, 400), (NotFound, 404), (Forbidden, 403))


def status_of(error: LikelierError) -> int:
    """Whatever is not the request's fault, such as a full disk, is a 503."""
    return next((status for kind, status in _STATUSES if isinstance(error, kind)), 503)


def is_api_request() -> bool:
    return request.path == "/api" or request.path.startswith("/api/")


def message_of(error: LikelierError) -> str:
    """The cause, and what the person or program that is asking can do about it."""
    return error.with_remedy(remedies.IN_API if is_api_request() else remedies.IN_BROWSER)


def answer_error(error: LikelierError) -> Response:
    response = _failure(message_of(error), status_of(error), error.code)
    if isinstance(error, TooManyAttempts):
        response.retry_after = error.seconds
    return response


def answer_http_error(error: HTTPException) -> Response:
    status = error.code or 500
    message = {
        404: "There is nothing at this address",
        405: f"This address does not take {request.method[:20]}",
        413: too_large(request.max_content_length or 0),
        500: "Likelier failed to answer; the cause is in the server's log",
    }.get(status, error.description or error.name)
    response = _failure(message, status, error.name.lower().replace(" ", "_"))
    response.headers.extend([(name, value) for name, value in error.get_headers() if name != "Content-Type"])
    return response


def too_large(limit: int) -> str:
    return f"The request is too large; the limit is {limit // 10**6} MB"


def _failure(message: str, status: int, code: str) -> Response:
    if is_api_request():
        return make_response(jsonify(message=message, code=code), status)
    return make_response(render_template("error.html", message=message, status=status), status)
