"""Removing a source's pages, or old ones. Rated, saved and hidden pages always stay."""

import time

from ...common.dates import DAY
from ...common.errors import BadInput
from ...store import frontier, pages, sources
from ...store.database import Database
from ..context import Context

MAX_AGE_DAYS = 36_500
_REMOVED_AT_ONCE = 25


def old_pages(db: Database, days: float, now: int) -> list[int]:
    if not 0 <= days <= MAX_AGE_DAYS:
        raise BadInput(f"The age must be from 0 to {MAX_AGE_DAYS:,} days, not {days}")
    return sources.older_pages(db, now + 1 - int(days * DAY))


def remove_pages(context: Context, page_ids: list[int]) -> int:
    """Say how many went. The work is in short transactions with gaps between them, so that a rating never waits."""
    db, removed = context.db, 0
    for start in range(0, len(page_ids), _REMOVED_AT_ONCE):
        batch = page_ids[start : start + _REMOVED_AT_ONCE]
        with db.write(durable=False):
            frontier.retire(db, batch)
            removed += pages.remove(db, batch)
        time.sleep(0.002)
    if removed:
        context.free_space(removed)
    return removed
