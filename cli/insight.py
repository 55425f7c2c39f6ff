"""`interests` and `evaluate`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from .app import with_profile
from .output import json_option, say, say_json, say_table

if TYPE_CHECKING:
    from ..service.profiles import Profile


@click.command()
@json_option
@with_profile
def interests(profile: Profile, as_json: bool) -> None:
    """Show a profile's interests and its liked and disliked words."""
    taste = profile.taste()
    if as_json:
        say_json(taste.to_json())
        return
    if taste.interests:
        rows = [(f"{one.share:.0%}", one.likes, ", ".join(one.words)) for one in taste.interests]
        say_table(["Share", "Likes", "Interest"], rows)
    else:
        say("No interests yet. Like a page with: likelier rate URL 5")
    for label, words in (("Liked", taste.liked_words), ("Disliked", taste.disliked_words)):
        if words:
            say("", f"{label} words: {', '.join(words)}")


@click.command()
@json_option
@with_profile
def evaluate(profile: Profile, as_json: bool) -> None:
    """Tell how well each scorer predicts your own ratings."""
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
