"""What every page shares: the blueprint, the acting library and profile, and the theme."""

from contextlib import suppress

from flask import Blueprint, g, request
from werkzeug import Response

from ...service import BadInput, Library, NotFound
from ...service.profiles import Profile
from .forms import back

blueprint = Blueprint("pages", __name__)

THEMES = ("system", "light", "dark")
PROFILE_COOKIE = "likelier_profile"
_THEME_COOKIE = "likelier_theme"
_COOKIE_LIFE = 400 * 86_400


def library() -> Library:
    return g.library


@blueprint.app_template_global()
def current_profile() -> Profile:
    """A form names the profile that it was shown for, so an old tab never rates for the one chosen since."""
    if "profile" not in g:
        named = request.values.get("profile")
        g.profile = library().profile(named) if named else _remembered_profile()
    return g.profile


def _remembered_profile() -> Profile:
    if name := request.cookies.get(PROFILE_COOKIE):
        with suppress(BadInput, NotFound):
            return library().profile(name)
    return library().profile()


def remember(response: Response, cookie: str, value: str) -> Response:
    response.set_cookie(cookie, value, max_age=_COOKIE_LIFE, secure=request.is_secure, httponly=True, samesite="Lax")
    return response


@blueprint.app_template_global()
def themes() -> dict[str, bool]:
    """Each theme, and whether it is in use."""
    chosen = request.cookies.get(_THEME_COOKIE)
    return {theme: theme == (chosen if chosen in THEMES else THEMES[0]) for theme in THEMES}


@blueprint.post("/theme")
def choose_theme() -> Response:
    if (theme := request.form.get("theme", "")) not in THEMES:
        raise BadInput(f"A theme is one of {', '.join(THEMES)}")
    return remember(back(), _THEME_COOKIE, theme)
