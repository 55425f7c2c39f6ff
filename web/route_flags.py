"""Flags that change a default for one route. Put them below the route's own decorator."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, TypeVar

from flask import current_app, g, request

View = TypeVar("View", bound=Callable[..., Any])


class Pool(Enum):
    """The server's thread pools. Slow routes have their own, so that they can only delay one another."""

    DEFAULT = auto()
    TRANSFERS = auto()
    IMAGES = auto()


def runs_in(pool: Pool) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        vars(view)["pool"] = pool
        return view

    return decorate


def pool_of(view: object) -> Pool:
    return getattr(view, "pool", Pool.DEFAULT)


def public(view: View) -> View:
    """Let anyone reach a route without logging in. `g.library` is then set only for someone who is logged in."""
    vars(view)["public"] = True
    return view


def takes_upload(view: View) -> View:
    """Let a route's body be as large as a file to import."""
    vars(view)["takes_upload"] = True
    return runs_in(Pool.TRANSFERS)(view)


def forbid_caching() -> None:
    """Call when the response will show a secret, so that it is sent with `Cache-Control: no-store`."""
    g.shows_secret = True


def has_flag(view: object, flag: Callable[[Any], Any]) -> bool:
    return hasattr(view, flag.__name__)


def route_has_flag(flag: Callable[[Any], Any]) -> bool:
    return has_flag(current_app.view_functions.get(request.endpoint or ""), flag)
