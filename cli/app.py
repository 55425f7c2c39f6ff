"""What commands have in common: the `--db` and `--profile` options, and the open library."""

from __future__ import annotations

import functools
import importlib
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

import click

if TYPE_CHECKING:
    from ..service import Library

Command = Callable[..., Any]


def _remember(context: click.Context, option: click.Parameter, value: str | None) -> None:
    if value is not None:
        context.meta[f"likelier.{option.name}"] = value


def _shared_option(name: str, metavar: str, description: str) -> Callable[[Command], Command]:
    """An option that may stand before the command's name or after it."""
    return click.option(name, metavar=metavar, expose_value=False, callback=_remember, help=description)


db_option = _shared_option("--db", "PATH", "The library file. [default: LIKELIER_DB, else your data folder]")
profile_option = _shared_option("--profile", "NAME", "The profile to use. [default: default]")


def open_library() -> Library:
    """The library that the command line names. It is closed when the command ends."""
    _import_sqlite_utils_alone()
    from ..service import Library

    context = click.get_current_context()
    return context.with_resource(Library(context.meta.get("likelier.db")))


def _import_sqlite_utils_alone() -> None:
    """It loads NumPy and pandas, if they are installed, to know their types. That takes longer than most commands."""
    absent = [name for name in ("numpy", "pandas") if name not in sys.modules]
    cast(dict[str, Any], sys.modules).update(dict.fromkeys(absent))
    try:
        importlib.import_module("sqlite_utils")
    finally:
        for name in absent:
            del sys.modules[name]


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
