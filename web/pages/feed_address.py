"""Making and revoking the secret address of a profile's Atom feed."""

import zlib
from typing import NamedTuple

from flask import flash, url_for
from flask.typing import ResponseReturnValue

from ..route_flags import forbid_caching
from . import forms
from .base import blueprint, current_profile, library


class FeedAddress(NamedTuple):
    url: str
    checksum: str
    """Lets a form say which address it was shown with, without carrying the secret."""


@blueprint.app_template_global()
def feed_address() -> FeedAddress | None:
    if not (secret := library().exports.feed_secret(current_profile().name)):
        return None
    forbid_caching()
    return FeedAddress(url_for("public.feed", secret=secret, _external=True), str(zlib.crc32(secret.encode())))


@blueprint.post("/transfer/feed")
def change_feed() -> ResponseReturnValue:
    """A tab may be out of date, so this never ends an address other than the one that the tab shows."""
    exports, profile, current = library().exports, current_profile().name, feed_address()
    if not forms.ticked("revoke"):
        if not current:
            exports.make_feed_secret(profile)
    elif current and forms.text("shown") not in ("", current.checksum):
        flash("That address had already ended. The one below is newer, and still works.")
    else:
        exports.revoke_feed_secret(profile)
    return forms.back("#feed")
