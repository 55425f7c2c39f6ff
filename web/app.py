"""The Flask app. It is closed by default: every request passes `_authorize`."""

import functools
import secrets
import zlib
from pathlib import Path
from typing import Any

from flask import Flask, Response, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge, Unauthorized
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.routing import IntegerConverter

from ..common.errors import BadInput, LikelierError
from ..service import Library
from ..service.imports import MAX_FILE_BYTES
from . import api, errors, greader, guards, images, pages, sessions
from .headers import SECURITY_HEADERS
from .public import blueprint as public_routes
from .route_flags import public, route_has_flag, takes_upload
from .throttle import Throttle

MAX_BODY = 4_000_000
"""Bytes in a JSON or form body."""

MAX_UPLOAD = MAX_FILE_BYTES + 100_000
"""Bytes in a file to import, with room for the form around it."""

_STATIC = Path(__file__).with_name("static")


class _App(Flask):
    def log_exception(self, exc_info: Any) -> None:
        """Name the route and not the path, which may hold a feed's secret."""
        self.logger.error("Exception on %s %s", request.method, request.url_rule, exc_info=exc_info)


class _Id(IntegerConverter):
    """A number in a path that SQLite can hold."""

    regex = "[0-9]{1,18}"


def create_app(library: Library, *, permit_private: bool = False, crawling: bool = False) -> Flask:
    """The app for an open library. With `permit_private`, its owner may add sources at private addresses.

    `crawling` says whether this process also crawls, so that pages can tell people what they are waiting for.
    """
    app = _App(__name__, static_folder=_STATIC)
    app.config.update(
        PERMIT_PRIVATE=permit_private,
        CRAWLING=crawling,
        MAX_CONTENT_LENGTH=MAX_BODY,
        MAX_FORM_MEMORY_SIZE=MAX_BODY,
        SEND_FILE_MAX_AGE_DEFAULT=365 * 86_400,
        # Flask's own session carries only flashed messages, so its key need not outlive the process.
        SECRET_KEY=secrets.token_bytes(32),
        SESSION_COOKIE_NAME="likelier_notice",
        SESSION_COOKIE_SAMESITE="Lax",
    )
    app.extensions.update(library=library, throttle=Throttle())
    app.url_map.converters["int"] = _Id
    # X-Forwarded-Proto is trusted from any client, since a false value harms only its sender.
    app.wsgi_app = ProxyFix(greader.without_freshrss_prefix(app.wsgi_app), x_for=0, x_proto=1)
    app.before_request(_authorize)
    app.after_request(_add_headers)
    app.url_defaults(_add_version)
    app.register_error_handler(LikelierError, _answer_error)
    app.register_error_handler(HTTPException, _answer_error)
    public(app.view_functions["static"])
    for blueprint in api.blueprint, pages.blueprint, greader.blueprint, images.blueprint, public_routes:
        app.register_blueprint(blueprint)
    return app


def _authorize() -> ResponseReturnValue | None:
    library, is_public = sessions.owners_library(), route_has_flag(public)
    if library.accounts.is_set_up():
        account = sessions.identify()
    else:
        guards.require_this_machine()
        account = None if sessions.is_reader_request() else library.account_id
    guards.require_own_origin(public=is_public)
    if account is not None:
        g.library = library.as_account(account)
    elif not is_public:
        return _ask_to_log_in()
    _check_input()
    return None


def _ask_to_log_in() -> ResponseReturnValue:
    if sessions.is_reader_request():
        raise Unauthorized
    if errors.is_api_request():
        message = "Send a valid token as 'Authorization: Bearer TOKEN'; make one on the Account page"
        raise Unauthorized(message, www_authenticate=WWWAuthenticate("bearer"))
    wanted = request.full_path.removesuffix("?") if request.method == "GET" and request.url_rule else "/"
    return redirect(url_for("pages.login", next=None if wanted == "/" else wanted), 303)


def _answer_error(error: LikelierError | HTTPException) -> Response:
    if sessions.is_reader_request():
        return greader.answer_error(error)
    return errors.answer_http_error(error) if isinstance(error, HTTPException) else errors.answer_error(error)


def _check_input() -> None:
    if route_has_flag(takes_upload):
        request.max_content_length = MAX_UPLOAD
    if (request.content_length or 0) > (request.max_content_length or 0):
        raise RequestEntityTooLarge
    if "\0" in request.path or b"%00" in request.query_string:
        raise BadInput("An address cannot hold a NUL character")


def _add_headers(response: Response) -> Response:
    if "shows_secret" in g or errors.is_api_request() or sessions.is_reader_request():
        response.headers.setdefault("Cache-Control", "no-store")
    given = {name for name, _ in response.headers}
    response.headers.extend([header for header in SECURITY_HEADERS.items() if header[0] not in given])
    return response


def _add_version(endpoint: str, values: dict[str, Any]) -> None:
    """A static file's address changes with its content, so browsers may keep it for a year."""
    if endpoint == "static":
        values["v"] = _version_of(values["filename"])


@functools.cache
def _version_of(filename: str) -> str:
    return f"{zlib.crc32((_STATIC / filename).read_bytes()):08x}"
