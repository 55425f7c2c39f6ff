"""`rate`, `unrate` and `ratings`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from .app import with_profile
from .output import json_option, say, say_json, say_table

if TYPE_CHECKING:
    from ..service.profiles import Profile


@click.command()
@click.argument("url")
@click.argument("stars", type=int)
@json_option
@with_profile
def rate(profile: Profile, url: str, stars: int, as_json: bool) -> None:
    """Give a page 1 to 5 stars. 4 and 5 are likes; 1 and 2 are dislikes."""
    profile.rate(url, stars)
    if as_json:
        say_json({"url": url, "rating": stars})
    elif needed := profile.likes_needed():
        say(f"Rated {stars} of 5. Like {needed} more to get recommendations.")
    else:
        say(f"Rated {stars} of 5.")


@click.command()
@click.argument("url")
@with_profile
def unrate(profile: Profile, url: str) -> None:
    """Remove a page's rating."""
    profile.unrate(url)
    say("The page is now unrated.")


@click.command()
@click.option("--limit", default=100, show_default=True, help="How many ratings to show.")
@click.option("--offset", default=0, help="How many of the latest to skip.")
@json_option
@with_profile
def ratings(profile: Profile, limit: int, offset: int, as_json: bool) -> None:
    """List a profile's ratings, the latest first."""
    found = profile.ratings(limit=limit, offset=offset)
    if as_json:
        say_json([rating.to_json() for rating in found])
    elif not found:
        say("No ratings to show. Give one with: likelier rate URL STARS")
    else:
        rows = [(f"{one.stars}{' imported' * one.imported}", one.rated_at.date(), one.page.url) for one in found]
        say_table(["Stars", "Date", "Page"], rows)
