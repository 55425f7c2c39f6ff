"""A profile's daily picks. They are chosen when the day's feed is first asked for, and then stay as they are."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice

from ...profile.ratings import LIKES_NEEDED
from ...store import public_feeds
from ..context import MAX_LIMIT, Context
from ..profiles import Profile
from ..results import Item
from .atom import Pick

PICKS_A_DAY = 20
DAYS_IN_FEED = 7
DAYS_REMEMBERED = 365
"""A page is not picked again for this long."""


def picks(context: Context, profile: Profile) -> list[Pick]:
    db, now = context.db, context.now()
    today = date.fromtimestamp(now)

    def since(days_ago: int) -> list[Pick]:
        return [
            Pick(*row) for row in public_feeds.picks_between(db, profile.id, _start(today, -days_ago), _start(today, 1))
        ]

    # Asking for the list of a profile that is not ready would start its profiling stage.
    if not since(0) and profile.likes() >= LIKES_NEEDED:
        fresh = islice(_unpicked(profile, public_feeds.picked(db, profile.id)), PICKS_A_DAY)
        chosen = [(item.page, item.because.sentence()) for item in fresh]
        with db.write():
            if not since(0):
                public_feeds.add_picks(db, profile.id, chosen, now, _start(today, -DAYS_REMEMBERED))
    return since(DAYS_IN_FEED - 1)


def _start(today: date, days_on: int) -> int:
    """Midnight by the server's clock."""
    return int(datetime.combine(today + timedelta(days_on), time()).timestamp())


def _unpicked(profile: Profile, picked: set[int]) -> Iterator[Item]:
    limit = min(PICKS_A_DAY + len(picked), MAX_LIMIT)
    result = profile.recommend(limit=limit)
    while result.ready:
        yield from (item for item in result.items if item.page.id not in picked)
        if not result.next:
            return
        result = profile.recommend(limit=limit, cursor=result.next)
