"""When a digest is due, by the server's clock."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from ...common.errors import BadInput
from ..exports.daily_picks import midnight

EVERY = ("day", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class Period(NamedTuple):
    """The day or the week in which one digest is sent."""

    first_day: date
    days: int
    hour: int

    @property
    def due_at(self) -> int:
        return int(datetime.combine(self.first_day, time(self.hour)).timestamp())

    @property
    def next(self) -> "Period":
        return self._replace(first_day=self.first_day + timedelta(self.days))

    def includes(self, moment: int | None) -> bool:
        return moment is not None and midnight(self.first_day) <= moment < midnight(self.first_day, self.days)


def period_at(now: int, weekday: int | None, hour: int) -> Period:
    today = date.fromtimestamp(now)
    if weekday is None:
        return Period(today, 1, hour)
    return Period(today - timedelta((today.weekday() - weekday) % 7), 7, hour)


def weekday_of(every: str) -> int | None:
    if every not in EVERY:
        raise BadInput(f"A digest comes every day or on one weekday, such as saturday, not {every[:40]!r}")
    return None if every == "day" else EVERY.index(every) - 1
