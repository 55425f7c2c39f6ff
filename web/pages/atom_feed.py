"""The form that makes and revokes the address of a profile's Atom feed."""

from flask.typing import ResponseReturnValue

from . import forms
from .base import blueprint, current_profile, library


@blueprint.post("/transfer/feed")
def change_feed() -> ResponseReturnValue:
    exports, profile = library().exports, current_profile().name
    if forms.ticked("revoke"):
        exports.revoke_feed_secret(profile)
    else:
        exports.make_feed_secret(profile)
    return forms.go("transfer", _anchor="feed")
