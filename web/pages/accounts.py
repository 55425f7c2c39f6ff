"""Logging in and out, accounts, passwords and API tokens."""

from flask import g, render_template, request
from flask.typing import ResponseReturnValue

from ...service import BadInput
from .. import sessions
from ..route_flags import forbid_caching, public
from . import forms
from .base import blueprint, library


def _login_form() -> str:
    return render_template("login.html")


@blueprint.get("/login")
@public
def login() -> ResponseReturnValue:
    return forms.go_to_path(forms.text("next")) if "library" in g else _login_form()


@blueprint.post("/login")
@public
@forms.on_mistake(_login_form)
def log_in() -> ResponseReturnValue:
    sessions.log_in(forms.text("name"), request.form.get("password", ""))
    return forms.go_to_path(forms.text("next"))


@blueprint.post("/logout")
def log_out() -> ResponseReturnValue:
    sessions.log_out(everywhere=forms.ticked("everywhere"))
    return forms.go("login", "You are logged out.")


@blueprint.get("/account")
def account(new_token: str = "") -> str:
    forbid_caching()
    accounts = library().accounts
    return render_template(
        "account.html", me=accounts.current(), everyone=accounts.all(), tokens=accounts.tokens(), new_token=new_token
    )


def _new_password() -> str:
    """The form's new password, which must have been typed the same twice."""
    password = request.form.get("password", "")
    if password != request.form.get("again", ""):
        raise BadInput("The two passwords differ; type the same one twice")
    return password


@blueprint.post("/account/set-up")
@forms.on_mistake(account)
def set_up() -> ResponseReturnValue:
    password = _new_password()
    added = library().accounts.add(forms.text("name"), password, owner=True)
    sessions.log_in(added.name, password)
    return forms.go("account", "Your account is ready, and you are logged in.")


@blueprint.post("/account/password")
@forms.on_mistake(account)
def change_password() -> ResponseReturnValue:
    sessions.change_password(request.form.get("current", ""), _new_password())
    return forms.go("account", "Your password is changed, and every other browser is logged out.")


@blueprint.post("/account/members")
@forms.on_mistake(account)
def add_member() -> ResponseReturnValue:
    added = library().accounts.add(forms.text("member"), request.form.get("password", ""), owner=False)
    return forms.go("account", f"{added.name} can now log in.")


@blueprint.post("/account/members/password")
@forms.on_mistake(account)
def reset_password() -> ResponseReturnValue:
    accounts = library().accounts
    member = accounts.get(forms.text("name"))
    if member.id == library().account_id:
        raise BadInput("To change your own password, give the current one")
    accounts.set_password(member.name, request.form.get("password", ""))
    return forms.go("account", f"{member.name} has a new password.")


@blueprint.post("/account/members/remove")
@forms.on_mistake(account)
def remove_member() -> ResponseReturnValue:
    library().accounts.remove(name := forms.text("name"))
    return forms.go("account", f"Removed {name}.")


@blueprint.post("/account/tokens")
@forms.on_mistake(account)
def add_token() -> ResponseReturnValue:
    """The secret is in this one answer and nowhere else: not in a cookie, an address or a cache."""
    return account(library().accounts.add_token(forms.text("token")))


@blueprint.post("/account/tokens/revoke")
@forms.on_mistake(account)
def revoke_token() -> ResponseReturnValue:
    library().accounts.revoke_token(name := forms.text("name"))
    return forms.go("account", f"Revoked the token “{name}”.")
