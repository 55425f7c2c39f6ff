"""Marks that relax a default for one route. Put them below the route's own decorator."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import current_app, request

View = TypeVar("View", bound=Callable[..., Any])


def public(view: View) -> View:
    """Let anyone reach a route without logging in. `g.library` is then set only for someone who is logged in."""
    vars(view)["public"] = True
    return view


def takes_upload(view: View) -> View:
    """Let a route's body be as large as a file to import."""
    vars(view)["takes_upload"] = True
    return view


def has_mark(view: object, mark: Callable[[Any], Any]) -> bool:
    return hasattr(view, mark.__name__)


def is_marked(mark: Callable[[Any], Any]) -> bool:
    """Whether the current request's route has this mark."""
    return has_mark(current_app.view_functions.get(request.endpoint or ""), mark)
