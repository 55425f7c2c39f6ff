"""`record`, `events` and `encoder`."""

from __future__ import annotations

from typing import TYPE_CHECKING, get_args

import click

from ..common.feedback import EventName
from .app import with_library, with_profile
from .output import json_option, say, say_json, say_table

if TYPE_CHECKING:
    from ..service import Library
    from ..service.profiles import Profile


@click.command()
@click.argument("event", type=click.Choice(get_args(EventName)))
@click.argument("urls", nargs=-1, required=True)
@with_profile
def record(profile: Profile, event: EventName, urls: tuple[str, ...]) -> None:
    """Note that you saw or opened pages, so that lists learn from it."""
    profile.record(urls, event)
    say("Noted." if profile.settings().learn_from_reading else "This profile does not learn from reading.")


@click.command()
@click.option("--on/--off", "learn", default=None, help="Whether to note and learn from the cards seen and opened.")
@click.option("--erase", is_flag=True, help="Forget those noted so far. Ratings, marks and read state stay.")
@json_option
@with_profile
def events(profile: Profile, learn: bool | None, erase: bool, as_json: bool) -> None:
    """Show the share of cards opened, week by week."""
    if learn is not None:
        profile.configure(learn_from_reading=learn)
    if erase:
        say(f"Erased {profile.erase_events():,} events.", err=True)
    learning, weeks = profile.settings().learn_from_reading, profile.weekly_opens()
    if as_json:
        say_json({"learn_from_reading": learning, "weeks": [week.to_json() for week in weeks]})
        return
    if weeks:
        rows = [(week.start, week.seen, week.opened, f"{week.share:.0%}") for week in weeks]
        say_table(["Week of", "Seen", "Opened", "Share"], rows)
    say(f"Learning from reading is {'on' if learning else 'off'}. Events noted: {profile.count_events():,}.")


@click.command()
@click.argument("model", required=False)
@json_option
@with_library
def encoder(library: Library, model: str | None, as_json: bool) -> None:
    """Show or choose the sentence encoder.

    MODEL is a name on the Hugging Face hub, a folder, "off", or "" for the default.
    """
    status = library.encoder_status() if model is None else library.set_encoder(model)
    if as_json:
        say_json(status.to_json())
    else:
        say(status.message)
