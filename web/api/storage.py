"""Storage."""

from typing import Annotated

from msgspec import Meta

from ...service.sources.removal import MAX_AGE_DAYS
from ...service.storage import Usage
from .fields import Body
from .routing import library, route


class Pruning(Body):
    prune_after_days: Annotated[int, Meta(ge=1, le=MAX_AGE_DAYS, description="Null for never.")] | None


@route("GET", "/storage")
def storage() -> Usage:
    """The library's size. Only the owner may ask."""
    return library().storage.usage()


@route("PATCH", "/storage")
def schedule_pruning(body: Pruning) -> Usage:
    """Prune old pages every day from tomorrow, or stop that. Only the owner may."""
    return library().storage.prune_after(body.prune_after_days)
