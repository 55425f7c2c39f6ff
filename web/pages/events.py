"""Recording which cards were seen and opened."""

from flask import request
from flask.typing import ResponseReturnValue

from ...common.feedback import EventName
from ...service import StoreError
from . import forms
from .base import blueprint, current_profile

_PATIENCE = 0.5
"""Seconds that an article waits for another writer."""

_PREFETCH_HEADERS = ("Sec-Purpose", "Purpose", "X-Moz", "X-Purpose")


@blueprint.post("/events")
def record_events() -> ResponseReturnValue:
    """A batch from the page's script. `read` marks pages as read, and teaches nothing."""
    profile = current_profile()
    names: tuple[EventName, ...] = ("seen", "opened")
    profile.record_events((page, name) for name in names for page in forms.ids(name))
    if read := forms.ids("read"):
        profile.mark_read(read)
    return "", 204


def record_opening(page_id: int) -> bool:
    """Record this request for an article as an open, if it surely is one.

    Returns whether that is left to the page's script, which can tell if anyone stays to read. The script also sets
    `via`: to `step` on Next and Previous, and to `return` in the address bar, so that Back or a reload is no open.
    """
    if forms.text("via") == "return":
        return False
    is_reload = request.cache_control.max_age == 0 or request.cache_control.no_cache
    is_prefetch = request.method == "HEAD" or any(name in request.headers for name in _PREFETCH_HEADERS)
    is_from_elsewhere = request.headers.get("Sec-Fetch-Site") == "cross-site"
    if is_reload or is_prefetch or is_from_elsewhere or forms.text("via") == "step":
        return True
    try:
        current_profile().record_events([(page_id, "opened")], patience=_PATIENCE)
    except StoreError:
        return True
    return False
