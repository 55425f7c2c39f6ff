"""What commands have in common: the `--db`, `--profile` and `--verbose` options, and the open library."""

from __future__ import annotations

import functools
import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from . import logs

if TYPE_CHECKING:
    from ..service import Library

Command = Callable[..., Any]


def _remember(context: click.Context, option: click.Parameter, value: str | bool | None) -> None:
    if value not in (None, False):
        context.meta[f"likelier.{option.name}"] = value


def _shared_option(name: str, metavar: str, description: str) -> Callable[[Command], Command]:
    """An option that may stand before the command's name or after it."""
    return click.option(name, metavar=metavar, expose_value=False, callback=_remember, help=description)


def db_option(command: Command) -> Command:
    """Add `--db` and `--verbose`, which every command that opens a library takes."""
    verbose = click.option(
        "-v", "--verbose", is_flag=True, expose_value=False, callback=_remember, help="Log each step."
    )
    db = _shared_option("--db", "PATH", "The library file. [default: LIKELIER_DB, else your data folder]")
    return db(verbose(command))


profile_option = _shared_option("--profile", "NAME", "The profile to use. [default: default]")


def open_library() -> Library:
    """The library that the command line names. It is closed when the command ends."""
    from ..service import Library

    context = click.get_current_context()
    logs.start(logging.INFO if context.meta.get("likelier.verbose") else logging.WARNING)
    return context.with_resource(Library(context.meta.get("likelier.db")))


def profile_name() -> str:
    return click.get_current_context().meta.get("likelier.profile", "default")


def with_library(command: Command) -> Command:
    """Add `--db`, and pass the open `Library` as the first argument."""

    @functools.wraps(command)
    def run(**arguments: Any) -> Any:
        return command(open_library(), **arguments)

    return db_option(run)


def with_profile(command: Command) -> Command:
    """Add `--db` and `--profile`, and pass the `Profile` as the first argument."""

    @functools.wraps(command)
    def run(**arguments: Any) -> Any:
        return command(open_library().profile(profile_name()), **arguments)

    return db_option(profile_option(run))
