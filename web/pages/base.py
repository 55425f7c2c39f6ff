"""What every page shares: the blueprint, and the library and profile that it acts for."""

from contextlib import suppress
from typing import Any

from flask import Blueprint, g, request
from werkzeug import Response

from ...service import BadInput, Forbidden, Library, NotFound
from ...service.profiles import Profile

blueprint = Blueprint("pages", __name__)

PROFILE_COOKIE = "likelier_profile"
_COOKIE_LIFE = 400 * 86_400


def library() -> Library:
    return g.library


@blueprint.app_template_global()
def current_profile() -> Profile:
    return g.profile


@blueprint.before_request
def _choose_profile() -> None:
    """Act for the profile that the request names, else the one last chosen. Refuse a request for another account."""
    if "library" not in g:
        return
    if request.args.get("account", "") not in ("", str(library().account_id)):
        raise Forbidden("That page or link belongs to another account; log in as that account to use it")
    named = request.values.get("profile")
    g.profile = library().profile(named) if named else _remembered_profile()


@blueprint.url_defaults
def _name_profile(_endpoint: str, values: dict[str, Any]) -> None:
    """Put the profile and account in every address, so that an old tab keeps acting for those that it shows."""
    if "profile" in g:
        values.setdefault("profile", g.profile.name)
        values.setdefault("account", library().account_id)


def _remembered_profile() -> Profile:
    if name := request.cookies.get(PROFILE_COOKIE):
        with suppress(BadInput, NotFound):
            return library().profile(name)
    return library().profile()


def remember(response: Response, cookie: str, value: str) -> Response:
    response.set_cookie(cookie, value, max_age=_COOKIE_LIFE, secure=request.is_secure, httponly=True, samesite="Lax")
    return response
