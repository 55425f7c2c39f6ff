"""Logging an app in. Its name is the account's, or `ACCOUNT/PROFILE`, and its password is an API token."""

from flask import Response, g, request

from ...common.errors import BadInput, Forbidden, NotFound
from .. import sessions
from ..route_flags import public
from ..throttle import TooManyAttempts
from .base import API, blueprint, edit_token, json, text, values


@blueprint.route("/accounts/ClientLogin", methods=["GET", "POST"])
@public
def client_login() -> Response:
    try:
        auth = sessions.log_in_app(values().get("Email", ""), values().get("Passwd", "")).auth
    except TooManyAttempts:
        raise
    except (BadInput, Forbidden, NotFound):
        return text("Error=BadAuthentication\n", 401)
    fields = dict.fromkeys(("SID", "LSID", "Auth"), auth)
    if request.values.get("output") == "json":
        return json(fields)
    return text("".join(f"{name}={value}\n" for name, value in fields.items()))


@blueprint.route(f"{API}/token", methods=["GET", "POST"])
def token() -> Response:
    return text(edit_token())


@blueprint.get(f"{API}/user-info")
def user_info() -> Response:
    account = g.library.accounts.current()
    number = str(account.id)
    return json({"userId": number, "userName": account.name, "userProfileId": number, "userEmail": account.name})
