"""`digest`: a profile's picks by mail."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from .app import db_option, open_library, profile_name, profile_option, with_library
from .feed import server_option
from .output import json_option, say, say_json

if TYPE_CHECKING:
    from ..service import Library
    from ..service.digest import Schedule

_DELIVERIES = {
    "sent": "Sent the digest.",
    "already_sent": "This digest has already been sent.",
    "nothing_new": "Nothing is new, so no digest was sent.",
}


@click.group(invoke_without_command=True)
@click.option("--print", "only_print", is_flag=True, help="Print the message, and send nothing.")
@profile_option
@db_option
@click.pass_context
def digest(context: click.Context, only_print: bool) -> None:
    """Mail the day's picks now, unless they have been sent.

    The mail server is set by LIKELIER_SMTP_HOST, _PORT, _USER, _PASSWORD and _FROM in the environment.
    """
    if context.invoked_subcommand:
        if only_print:
            raise click.UsageError(f"--print does not go with {context.invoked_subcommand}")
        return
    chosen = open_library().digest(profile_name())
    if not only_print:
        say(_DELIVERIES[chosen.send()])
    elif message := chosen.preview():
        click.echo(message, nl=False)
    else:
        say("There are no unread picks today. A profile gets picks once it has three likes.", err=True)


@digest.command()
@click.argument("address")
@click.option("--every", default="day", show_default=True, metavar="day|WEEKDAY", help="Such as saturday, for weekly.")
@click.option("--hour", default=7, show_default=True, help="From 0 to 23, by the server's clock.")
@server_option
@profile_option
@with_library
def start(library: Library, address: str, every: str, hour: int, server: str) -> None:
    """Have the digest mailed to an address, by `serve` or by `digest`."""
    chosen = library.digest(profile_name())
    chosen.start(address, every=every.lower(), hour=hour, home=server)
    _show(chosen.schedule())
    if not chosen.has_mail_server:
        say("Whatever sends it needs LIKELIER_SMTP_HOST in its environment, which this command lacks.", err=True)


@digest.command()
@profile_option
@with_library
def stop(library: Library) -> None:
    """Mail no more digests."""
    library.digest(profile_name()).stop()
    _show(None)


@digest.command()
@json_option
@profile_option
@with_library
def status(library: Library, as_json: bool) -> None:
    """Show where and when the digest is mailed, and any failure."""
    schedule = library.digest(profile_name()).schedule()
    if as_json:
        say_json(schedule and schedule.to_json())
    else:
        _show(schedule)


def _show(schedule: Schedule | None) -> None:
    if not schedule:
        say("No digest is mailed.")
        return
    every = "day" if schedule.every == "day" else schedule.every.title()
    say(f"The digest goes to {schedule.address} every {every} at {schedule.hour}:00.")
    if schedule.last_sent:
        say(f"It was last sent on {schedule.last_sent.astimezone():%Y-%m-%d at %H:%M}.")
    if schedule.error:
        say(f"The last attempt failed: {schedule.error}")
