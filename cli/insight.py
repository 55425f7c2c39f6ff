"""`interests` and `evaluate`."""

from __future__ import annotations

from typing import TYPE_CHECKING, get_args

import click

from ..common.feedback import InterestLevel
from .app import with_profile
from .output import json_option, say, say_json, say_table

if TYPE_CHECKING:
    from ..service.profiles import Profile


@click.command()
@click.option(
    "--set",
    "change",
    type=(int, click.Choice(get_args(InterestLevel))),
    metavar="ID LEVEL",
    help="First turn one interest up, down, off or back to normal.",
)
@json_option
@with_profile
def interests(profile: Profile, change: tuple[int, InterestLevel] | None, as_json: bool) -> None:
    """Show a profile's interests and its liked and disliked words."""
    if change:
        profile.set_interest(*change)
    taste = profile.taste()
    if as_json:
        say_json(taste.to_json())
        return
    if taste.interests:
        rows = [(one.id, f"{one.share:.0%}", one.likes, one.level, one.label) for one in taste.interests]
        say_table(["ID", "Share", "Likes", "Level", "Interest"], rows)
    else:
        say("No interests yet. Like a page with: likelier rate URL 5")
    for label, words in (("Liked", taste.liked_words), ("Disliked", taste.disliked_words)):
        if words:
            say("", f"{label} words: {', '.join(words)}")


@click.command()
@json_option
@with_profile
def evaluate(profile: Profile, as_json: bool) -> None:
    """Tell how well Likelier predicts your own ratings and reading."""
    evaluation = profile.evaluate()
    if as_json:
        say_json(evaluation.to_json())
        return
    if evaluation.scorers:
        rows = [
            (
                one.scorer,
                *("" if part is None else f"{part:.0%}" for part in (one.auc, one.over_dislikes, one.in_top_20)),
            )
            for one in evaluation.scorers
        ]
        say_table(["Scorer", "Like above unrated", "Like above dislike", "Likes in top 20"], rows)
    say(evaluation.verdict)
