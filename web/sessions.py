"""Authentication of requests, and logging in and out."""

import re
from contextlib import AbstractContextManager
from typing import NamedTuple

from flask import Response, after_this_request, current_app, g, request

from ..common.errors import BadInput, Forbidden
from ..service import Library
from ..service.accounts import normalize_name
from ..service.profiles import DEFAULT
from .errors import is_api_request
from .guards import client_address

COOKIE = "likelier_session"
_COOKIE_LIFE = 400 * 86_400  # The most that browsers allow. The server ends an unused session sooner.
_READER_PATH = re.compile("/reader/|/accounts/ClientLogin")
_GOOGLE_LOGIN = re.compile(r"GoogleLogin\s+auth=([\w-]+)(?:\.((?:[0-9a-f]{2})+))?", re.IGNORECASE)


class ReaderCredentials(NamedTuple):
    """What a reader app sends with each call: an API token, and the profile that it reads for."""

    token: str
    profile: str = DEFAULT

    @property
    def auth(self) -> str:
        return self.token if self.profile == DEFAULT else f"{self.token}.{self.profile.encode().hex()}"


def is_reader_request() -> bool:
    """Whether the request is in the Google Reader protocol."""
    return bool(_READER_PATH.match(request.path))


def reader_credentials() -> ReaderCredentials:
    if not (match := _GOOGLE_LOGIN.fullmatch(request.environ.get("HTTP_AUTHORIZATION", ""))):
        return ReaderCredentials("")
    return ReaderCredentials(match[1], bytes.fromhex(match[2]).decode(errors="replace") if match[2] else DEFAULT)


def owners_library() -> Library:
    return current_app.extensions["library"]


def identify() -> int | None:
    """The id of the account that the request's token or session cookie stands for."""
    if is_reader_request():
        return owners_library().accounts.identify("token", reader_credentials().token)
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


def log_in_app(login: str, token: str) -> ReaderCredentials:
    """Check a reader app's `ACCOUNT` or `ACCOUNT/PROFILE` against its token, under the throttle on log-ins."""
    name, _, profile = login.partition("/")
    library, token = owners_library(), token.strip()
    with _attempt(name):
        account = library.accounts.identify("token", token)
        if account is None or library.as_account(account).accounts.get(name).id != account:
            raise Forbidden("That name and token do not match")
    return ReaderCredentials(token, library.as_account(account).profile(profile.strip() or DEFAULT).name)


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


def _attempt(name: str) -> AbstractContextManager[None]:
    return current_app.extensions["throttle"].attempt(normalize_name(name).lower(), client_address())


def _open_session(name: str, password: str) -> str:
    with _attempt(name):
        return owners_library().accounts.open_session(name, password)


def _set_cookie(value: str, seconds: int) -> None:
    @after_this_request
    def send(response: Response) -> Response:
        response.set_cookie(COOKIE, value, max_age=seconds, secure=request.is_secure, httponly=True, samesite="Lax")
        return response
