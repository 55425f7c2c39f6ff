"""`recommend` and `related`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from .app import with_library, with_profile
from .output import json_option, say, say_json

if TYPE_CHECKING:
    from ..service import Library
    from ..service.profiles import Profile
    from ..service.results import Result

limit_option = click.option("--limit", default=20, show_default=True, help="How many pages to show, up to 1,000.")
order_option = click.option("--order", metavar="EXPR", help='A preference, such as "FO(minutes <= 10)".')


@click.command()
@limit_option
@click.option("--scorer", metavar="blend|classic", help="[default: the profile's own]")
@order_option
@click.option("--no-variety", is_flag=True, help="Give the exact order.")
@json_option
@with_profile
def recommend(
    profile: Profile, limit: int, scorer: str | None, order: str | None, no_variety: bool, as_json: bool
) -> None:
    """Show the pages worth reading today.

    Until the profile has three likes, show the pages to rate instead.
    """
    show(profile.recommend(limit=limit, scorer=scorer, order=order, variety=not no_variety), as_json)


@click.command()
@click.argument("url")
@limit_option
@order_option
@click.option(
    "--but",
    "tweaks",
    metavar="TWEAK",
    multiple=True,
    help="shorter, longer, newer, elsewhere, site=SITE, author=NAME, with=WORD, without=WORD, over=URL or closer=URL. "
    "Repeat it to chain tweaks; the last matters most.",
)
@json_option
@with_library
def related(library: Library, url: str, limit: int, order: str | None, tweaks: tuple[str, ...], as_json: bool) -> None:
    """Show the pages most like one page."""
    for tweak in tweaks:
        how, _, value = tweak.partition("=")
        order = library.tweak(url, how, value or None, order=order)
    show(library.related(url, limit=limit, order=order), as_json)


def show(result: Result, as_json: bool) -> None:
    if as_json:
        say_json(result.to_json())
        return
    if not result.items and not result.muted:
        say("There are no new pages to show. Bring more in with: likelier add URL, then likelier crawl", err=True)
    elif result.items and not result.ready:
        say(f"Like {result.likes_needed} more to get recommendations. Rate with: likelier rate URL STARS", "")
    if result.missing_subjects:
        say(f"The library has nothing about: {', '.join(result.missing_subjects)}.", "")
    if result.arrivals:
        say(f"{result.arrivals:,} new since your last visit.", "")
    for place, item in enumerate(result.items, 1):
        page = item.page
        facts = [page.site, page.published and str(page.published.date()), f"{page.minutes} min"]
        if item.new:
            facts.append("new")
        if result.ready:
            facts.append(f"score {item.score:.3f}")
        details = [page.url, ", ".join(filter(None, facts)), item.because.sentence()]
        if item.unmet:
            details.append(f"Misses: {'; '.join(item.unmet)}")
        say(f"{place:>3}. {page.title or '(no title)'}", *(f"     {line}" for line in details if line))
    if result.muted:
        say(f"Mutes hid {result.muted:,} of the library's pages.")
