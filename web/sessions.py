"""Authentication of requests, and logging in and out."""

from flask import Response, after_this_request, current_app, g, request

from ..common.errors import BadInput
from ..service import Library
from ..service.accounts import normalize_name
from .errors import is_api_request
from .guards import client_address

COOKIE = "likelier_session"
_COOKIE_LIFE = 400 * 86_400  # The most that browsers allow. The server ends an unused session sooner.


def owners_library() -> Library:
    return current_app.extensions["library"]


def identify() -> int | None:
    """The id of the account that the request's token or session cookie stands for."""
    scheme, _, token = request.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    # A token opens only the API, so that one that leaks cannot make more tokens or change a password.
    if scheme.lower() == "bearer" and is_api_request():
        return owners_library().accounts.identify("token", token.strip())
    if secret := request.cookies.get(COOKIE):
        return owners_library().accounts.identify("session", secret)
    return None


def log_in(name: str, password: str) -> None:
    """Start a session in this browser. Raises `Forbidden`, or its subclass `TooManyAttempts`."""
    library = owners_library()
    secret = _open_session(name, password)
    if earlier := request.cookies.get(COOKIE):
        library.accounts.end_session(earlier)
    if account := library.accounts.identify("session", secret):
        g.library = library.as_account(account)
    _set_cookie(secret, _COOKIE_LIFE)


def log_out(*, everywhere: bool = False) -> None:
    if everywhere:
        g.library.accounts.end_sessions()
    elif secret := request.cookies.get(COOKIE):
        owners_library().accounts.end_session(secret)
    _set_cookie("", 0)


def change_password(current: str, new: str) -> None:
    """Change one's own password. This browser stays logged in, and every other is logged out."""
    accounts = g.library.accounts
    if not (account := accounts.current()):
        raise BadInput("There is no account yet, and so no password to change")
    accounts.end_session(_open_session(account.name, current))
    accounts.set_password(account.name, new)
    log_in(account.name, new)


def _open_session(name: str, password: str) -> str:
    with current_app.extensions["throttle"].attempt(normalize_name(name).lower(), client_address()):
        return owners_library().accounts.open_session(name, password)


def _set_cookie(value: str, seconds: int) -> None:
    @after_this_request
    def send(response: Response) -> Response:
        response.set_cookie(COOKIE, value, max_age=seconds, secure=request.is_secure, httponly=True, samesite="Lax")
        return response
