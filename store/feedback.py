"""A profile's feedback in bulk, for a list. Each answer is whole numbers joined by commas, for NumPy to read."""

from ..common.dates import DAY
from ..common.feedback import IMPORTED, Signal
from .database import Database
from .page_filter import VISIBLE_TO_PROFILE

SIGNAL_BITS, DAY_BITS, PASS_BITS = 5, 16, 6

LATEST_MARKS, LATEST_OPENS, LATEST_PASSES = 200, 400, 400
"""How many of each are learnt from. Older ones would have all but faded."""
PASSES_HELD_BACK = 5000
"""A card may come back to a list once this many later ones have been passed over."""

_OWN = f"profile_id = :profile AND {VISIBLE_TO_PROFILE}"
_LEARNING = "(SELECT learn_from_reading FROM profiles WHERE id = :profile)"


def _select(table: str, signal: object, time: str, rest: str) -> str:
    code = f"(((page_id << {DAY_BITS}) + max(min({time}, :now), 0) / {DAY}) << {SIGNAL_BITS}) + {signal}"
    return f"SELECT group_concat(code) FROM (SELECT {code} AS code FROM {table} WHERE {_OWN} {rest})"


_SIGNALS = " UNION ALL ".join(
    [
        _select("ratings", f"stars + imported * {IMPORTED}", "rated_at", "ORDER BY id"),
        *(
            _select("marks", signal, "marked_at", f"AND mark = '{mark}' ORDER BY marked_at DESC LIMIT {LATEST_MARKS}")
            for mark, signal in (("hidden", Signal.HIDDEN), ("saved", Signal.SAVED))
        ),
        _select(
            "events",
            Signal.OPENED,
            "opened_at",
            f"AND {_LEARNING} AND opened_at IS NOT NULL ORDER BY last_seen_at DESC LIMIT {LATEST_OPENS}",
        ),
        _select(
            "events",
            Signal.PASSED_OVER,
            "seen_at",
            f"""AND {_LEARNING} AND opened_at IS NULL AND seen_at <= :settled
                ORDER BY last_seen_at DESC LIMIT {LATEST_PASSES}""",
        ),
    ]
)


def signals(db: Database, profile: int, now: int, settled: int) -> str:
    """Page, day and signal, packed in that order: ratings oldest first, then hides, saves, opens and passes.

    A card that was not opened is passed over if it was seen before the moment `settled`.
    """
    return ",".join(filter(None, db.column(_SIGNALS, {"profile": profile, "now": now, "settled": settled})))


def passes(db: Database, profile: int, settled: int) -> str:
    """Each unopened page, packed with the number of days on which it was seen before `settled`."""
    sql = f"""SELECT group_concat((page_id << {PASS_BITS}) + min(days_seen - (last_seen_at > :settled), 60))
              FROM (SELECT page_id, days_seen, last_seen_at FROM events
                    WHERE profile_id = :profile AND opened_at IS NULL AND {_LEARNING}
                    ORDER BY last_seen_at DESC LIMIT {PASSES_HELD_BACK})"""
    return db.value(sql, {"profile": profile, "settled": settled}) or ""


def read(db: Database, profile: int) -> str:
    return db.value("SELECT group_concat(page_id) FROM reads WHERE profile_id = ?", [profile]) or ""
