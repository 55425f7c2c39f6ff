"""A profile's daily picks. A day's are chosen when a feed, an app or the digest first asks, and then stay."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice

from ...store import picks
from ...store.page_filter import PageFilter
from ...store.picks import Pick
from ..context import MAX_LIMIT, Context
from ..profiles import DEFAULT, Profile
from ..results import Item

PICKS_A_DAY = 20
DAYS_IN_FEED = 7
DAYS_REMEMBERED = 365
"""A page is not picked again for this long."""


def recent_picks(context: Context, profile: Profile, days: int = DAYS_IN_FEED) -> list[Pick]:
    """The picks of today and the days before, the latest day first, but for pages that have been hidden since."""
    db, now = context.db, context.now()
    today = date.fromtimestamp(now)
    start, end = midnight(today), midnight(today, 1)
    # Asking for the list of a profile that is not ready would start its profiling stage.
    if not picks.any_between(db, profile.id, start, end) and not profile.likes_needed():
        fresh = islice(_unpicked(profile, picks.picked_pages(db, profile.id)), PICKS_A_DAY)
        if chosen := [(item.page.id, item.because.sentence()) for item in fresh]:
            with db.write():
                if not picks.any_between(db, profile.id, start, end):
                    picks.add(db, profile.id, chosen, now, midnight(today, -DAYS_REMEMBERED))
    which = PageFilter(account=context.account, profile=profile.id, hidden=False)
    return picks.between(db, which, midnight(today, 1 - days), end)


def title_of_picks(profile: Profile) -> str:
    return "Likelier picks" if profile.name == DEFAULT else f"Likelier picks for {profile.name}"


def midnight(day: date, days_later: int = 0) -> int:
    """The start of a day by the server's clock."""
    return int(datetime.combine(day + timedelta(days_later), time()).timestamp())


def _unpicked(profile: Profile, picked: set[int]) -> Iterator[Item]:
    """The profile's list, without what has been picked or read."""
    limit = min(PICKS_A_DAY + len(picked), MAX_LIMIT)
    result = profile.recommend(limit=limit)
    while result.ready:
        states = profile.user_states(item.page for item in result.items)
        yield from (item for item in result.items if item.page.id not in picked and not states[item.page.id].read)
        if not result.next:
            return
        result = profile.recommend(limit=limit, cursor=result.next)
