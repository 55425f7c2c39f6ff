"""Setting up a reader app and the digest by mail, and the link that stops a digest."""

from itertools import count
from urllib.parse import urlsplit

from flask import render_template, request
from flask.typing import ResponseReturnValue

from ...service.digest.schedule import EVERY
from .. import sessions
from ..guards import is_loopback
from ..route_flags import forbid_caching, public
from . import forms
from .base import blueprint, current_profile, library


@blueprint.get("/account/phone")
def phone(new_token: str = "") -> str:
    forbid_caching()
    return render_template(
        "phone.html",
        me=library().accounts.current(),
        new_token=new_token,
        is_local=is_loopback(urlsplit(request.url_root).hostname or ""),
        digest=library().digest(current_profile().name),
        every=EVERY,
    )


@blueprint.post("/account/phone")
@forms.on_mistake(phone)
def connect_app() -> ResponseReturnValue:
    """Each app gets a token of its own, so that it can be revoked alone."""
    accounts, wanted = library().accounts, forms.text("app") or "Reader app"
    taken = {token.name.lower() for token in accounts.tokens()}
    names = (f"{wanted} {number}" if number > 1 else wanted for number in count(1))
    return phone(accounts.add_token(next(name for name in names if name.lower() not in taken)))


@blueprint.post("/account/digest")
@forms.on_mistake(phone)
def schedule_digest() -> ResponseReturnValue:
    digest = library().digest(current_profile().name)
    if forms.ticked("stop"):
        digest.stop()
        return forms.go("phone", "The digest is stopped.")
    digest.start(forms.text("address"), every=forms.text("every"), hour=forms.whole("hour"), home=request.url_root)
    return forms.go("phone", "The digest is set.")


@blueprint.route("/digest/stop/<int:profile_id>/<signature>", methods=["GET", "POST"])
@public
def stop_digest(profile_id: int, signature: str) -> str:
    """Only a POST stops it, since mail programs follow links by themselves. Their own Unsubscribe button sends one."""
    if stopped := request.method == "POST":
        sessions.owners_library().stop_digest(profile_id, signature)
    return render_template("stop_digest.html", stopped=stopped)
