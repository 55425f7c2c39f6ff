"""`likelier accounts` and `likelier tokens`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from .app import db_option, open_library, with_library
from .output import json_option, say, say_json, say_table

if TYPE_CHECKING:
    from ..service import Library
    from ..service.accounts import Accounts

account_option = click.option("--account", metavar="NAME", help="Whose tokens. [default: the owner's]")


def _new_password() -> str:
    """Read from a prompt or standard input. An argument would show in the process list and the shell's history."""
    if sys.stdin.isatty():
        return click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    return sys.stdin.readline(2**16).rstrip("\r\n")


def _acting_as(library: Library, account: str | None) -> Accounts:
    return library.as_account(library.accounts.get(account).id).accounts if account else library.accounts


@click.group(invoke_without_command=True)
@json_option
@db_option
@click.pass_context
def accounts(context: click.Context, as_json: bool) -> None:
    """List, add and remove the accounts that may log in."""
    if context.invoked_subcommand:
        return
    found = open_library().accounts.all()
    if as_json:
        say_json([account.to_json() for account in found])
    elif found:
        say_table(["Name", "Role"], [(account.name, "owner" if account.is_owner else "member") for account in found])
    else:
        say("No accounts, so only this machine is served, with no password. Make one with: likelier accounts add NAME")


@accounts.command("add")
@click.argument("name")
@with_library
def add_account(library: Library, name: str) -> None:
    """Add an account. The first is the owner, and keeps the existing profiles.

    The password is asked for, or read from standard input.
    """
    account = library.accounts.add(name, _new_password())
    if account.is_owner:
        say(f"{account.name} owns this library. From now on everyone logs in, and the API needs a token.")
    else:
        say(f"Added {account.name} as a member.")


@accounts.command()
@click.argument("name")
@with_library
def password(library: Library, name: str) -> None:
    """Set a new password, and log the account out everywhere."""
    account = library.accounts.get(name)
    library.accounts.set_password(account.name, _new_password())
    say(f"Changed the password of {account.name}.")


@accounts.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@with_library
def remove(library: Library, name: str, yes: bool) -> None:
    """Delete a member with their profiles, ratings and bookmarks."""
    account = library.accounts.get(name)
    if not yes and not account.is_owner:
        if not sys.stdin.isatty():
            raise click.UsageError(f"This deletes all of {account.name}'s ratings; add --yes to go ahead")
        click.confirm(f"Delete {account.name} and all of their ratings?", abort=True, err=True)
    library.accounts.remove(account.name)
    say(f"Removed {account.name}.")


@click.group(invoke_without_command=True)
@account_option
@json_option
@db_option
@click.pass_context
def tokens(context: click.Context, account: str | None, as_json: bool) -> None:
    """List, make and revoke API tokens."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"account": account}}
        return
    found = _acting_as(open_library(), account).tokens()
    if as_json:
        say_json([token.to_json() for token in found])
    elif found:
        rows = [(token.name, token.created.date(), token.used.date() if token.used else "never") for token in found]
        say_table(["Name", "Made", "Last used"], rows)
    else:
        say("No tokens. Make one with: likelier tokens add NAME")


@tokens.command("add")
@click.argument("name")
@account_option
@with_library
def add_token(library: Library, name: str, account: str | None) -> None:
    """Make a token and print it. It cannot be shown again."""
    say(_acting_as(library, account).add_token(name))


@tokens.command()
@click.argument("name")
@account_option
@with_library
def revoke(library: Library, name: str, account: str | None) -> None:
    """Stop a token from working, at once."""
    _acting_as(library, account).revoke_token(name)
    say(f"Revoked {name}.")
