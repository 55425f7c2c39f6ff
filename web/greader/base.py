"""What the protocol's routes share: who is asking, their parameters, and the forms of a response."""

import hashlib
import re
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import msgspec
from flask import Blueprint, Response, g, request
from werkzeug.datastructures import CombinedMultiDict, MultiDict
from werkzeug.exceptions import HTTPException, Unauthorized

from ...common.errors import BadInput, LikelierError, NotFound
from ...service.sync import Sync
from .. import errors, sessions
from ..compression import compressed
from ..throttle import TooManyAttempts

API = "/reader/api/0"

_FRESHRSS_PREFIX = "/api/greader.php"
_TOKEN_LENGTH = 57  # Some apps expect the length of Google's.

blueprint = Blueprint("greader", __name__)
blueprint.after_request(compressed)


def without_freshrss_prefix(app: WSGIApplication) -> WSGIApplication:
    """Apps that know the protocol only as "FreshRSS" put that server's path before every call."""

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if match := re.match(rf"/+{_FRESHRSS_PREFIX[1:]}/*(/(?:reader|accounts)/.*)", environ.get("PATH_INFO", "")):
            environ["PATH_INFO"] = match[1]
        return app(environ, start_response)

    return serve


def sync() -> Sync:
    if "sync" not in g:
        try:
            g.sync = g.library.sync(request.url_root, sessions.reader_credentials().profile)
        except (BadInput, NotFound) as error:
            raise Unauthorized from error
    return g.sync


def values() -> MultiDict[str, str]:
    """Apps put a parameter in the query or in the body, as they please."""
    return CombinedMultiDict([request.form, request.args])


def required(name: str) -> str:
    if not (value := values().get(name)):
        raise BadInput(f"The parameter {name} is missing")
    return value


def whole(name: str) -> int | None:
    if not (given := values().get(name)):
        return None
    if not (match := re.fullmatch(r"([0-9]{1,19})(\.[0-9]*)?", given)):
        raise BadInput(f"The parameter {name} must be a whole number")
    return int(match[1])


def edit_token() -> str:
    """The `T` that goes with changes. It lasts as long as the API token, since apps keep it."""
    return hashlib.sha256(f"edit {sessions.reader_credentials().token}".encode()).hexdigest()[:_TOKEN_LENGTH]


def changes(view: Callable[[], Any]) -> Callable[[], Response]:
    """Refuse a stale `T`, and answer `OK` for a view that returns nothing.

    The `Authorization` header is what protects a change, so the `T` may be absent or `x`, as some apps send it.
    """

    @wraps(view)
    def change() -> Response:
        if values().get("T", "").strip() not in ("", "x", edit_token(), sessions.reader_credentials().auth):
            raise Unauthorized
        return view() or text("OK")

    return change


def text(body: str, status: int = 200) -> Response:
    return Response(body, status, mimetype="text/plain")


def json(value: object) -> Response:
    return Response(msgspec.json.encode(value), mimetype="application/json")


def answer_error(error: LikelierError | HTTPException) -> Response:
    if isinstance(error, Unauthorized):
        response = text("Unauthorized", 401)
        response.headers.update({"X-Reader-Google-Bad-Token": "true", "Google-Bad-Token": "true"})
        return response
    if isinstance(error, HTTPException):
        return text(f"Error={error.name}\n", error.code or 500)
    response = text(f"Error={error}\n", errors.status_of(error))
    if isinstance(error, TooManyAttempts):
        response.retry_after = error.seconds
    return response
