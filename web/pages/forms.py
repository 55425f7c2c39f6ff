"""Reading a request's fields, and redirecting after a form."""

import functools
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from flask import current_app, flash, g, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from ...service import BadInput, LikelierError
from ..errors import message_of, status_of

MAX_IDS = 1000

View = Callable[..., ResponseReturnValue]

_WHOLE = re.compile(r"[0-9]{1,18}")
_LOCAL = re.compile(r"/(?![/\\])[!-~]*")


def text(name: str) -> str:
    return request.values.get(name, "").strip()


def ticked(name: str) -> bool:
    return text(name) not in ("", "0")


def whole(name: str, default: int | None = None) -> int:
    return default if default is not None and not text(name) else as_whole(text(name), name.replace("_", " "))


def as_whole(given: str, what: str) -> int:
    if not _WHOLE.fullmatch(given):
        raise BadInput(f"The {what} must be a whole number, not {given[:40]!r}")
    return int(given)


def ids(name: str) -> list[int]:
    """Page ids, joined by commas."""
    given = text(name).split(",") if text(name) else []
    if len(given) > MAX_IDS or not all(map(_WHOLE.fullmatch, given)):
        raise BadInput(f"{name.capitalize()} must be at most {MAX_IDS:,} page numbers, joined by commas")
    return list(map(int, given))


def go(endpoint: str, notice: str = "", **values: Any) -> Response:
    """Redirect to a page, for the profile and account that this request named, if it named any."""
    if notice:
        flash(notice)
    named: dict[str, Any] = {"profile": request.values.get("profile"), "account": request.args.get("account")}
    return redirect(url_for(f"pages.{endpoint}", **named | values), 303)


def offer_undo(message: str, action: str, fields: dict[str, str]) -> None:
    """Show the message on the next page, with an Undo button that posts these fields to `action`."""
    flash({"message": message, "action": action, "fields": fields}, "undo")  # pyright: ignore[reportArgumentType]


def go_to_path(path: str, anchor: str = "") -> Response:
    """Go to one of this app's own pages. Any other address leads to Today instead."""
    routes = current_app.url_map.bind("")
    if _LOCAL.fullmatch(path) and routes.test(urlsplit(path).path.removeprefix(request.script_root), "GET"):
        return redirect(path + anchor, 303)
    return go("today")


def back(anchor: str = "") -> Response:
    """Return to the page that the form was on, which its address may name as `next`."""
    return go_to_path(request.args.get("next") or re.sub(r"^https?://[^/]*", "", request.referrer or ""), anchor)


def on_mistake(show: View) -> Callable[[View], View]:
    """When an action is refused, show this page again with the reason and with what was typed."""

    def decorate(action: View) -> View:
        @functools.wraps(action)
        def attempt(**path: Any) -> ResponseReturnValue:
            try:
                return action(**path)
            except LikelierError as error:
                g.problem = message_of(error)
                return make_response(show(**path), status_of(error))

        return attempt

    return decorate
