"""When things are due. Times are seconds since the epoch."""

from datetime import datetime

from ..common.errors import BadInput

MINUTE, HOUR, DAY = 60, 3600, 86400

MIN_INTERVAL, MAX_INTERVAL = 15 * MINUTE, DAY
"""The bounds of a source's adaptive interval."""

FIRST_RETRY = 5 * MINUTE
MAX_SOURCE_RETRY, MAX_PAGE_RETRY = DAY, 90 * DAY
MAX_HOLD = 7 * DAY
"""The longest `Retry-After` that is believed."""

MAX_SCHEDULE_LENGTH = 200
_NICKNAMES = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}


def next_tick(expression: str, now: int) -> int:
    """The next time that a cron expression names, in this machine's time zone."""
    from cronsim import CronSim, CronSimError
    from dateutil.tz import gettz, tzlocal

    fields = _NICKNAMES.get(expression.lower(), expression)
    advice = "write minute, hour, day, month and weekday, like '0 7 * * *'"
    if len(fields.split()) == 5 and len(fields) <= MAX_SCHEDULE_LENGTH:
        try:
            ticks = CronSim(fields, datetime.fromtimestamp(now, gettz() or tzlocal()))
            # In the hour that is repeated when the clocks go back, the next time on the clock may have passed.
            return next(moment for tick in ticks if (moment := int(tick.timestamp())) > now)
        except StopIteration:
            advice = "it names a time that never comes"
        except (CronSimError, ValueError) as error:
            advice = f"{str(error).lower()}; {advice}"
    raise BadInput(f"{expression[:MAX_SCHEDULE_LENGTH]!r} is not a cron schedule: {advice}")


def next_check(schedule: str | None, interval: int, now: int) -> int:
    return next_tick(schedule, now) if schedule else now + interval


def slower(interval: int) -> int:
    """The interval after a check that found nothing new."""
    return min(interval * 3 // 2, MAX_INTERVAL)


def faster(interval: int) -> int:
    """The interval after a check that found something new."""
    return max(interval // 2, MIN_INTERVAL)


def back_off(failures: int, longest: int) -> int:
    """The wait after so many failures in a row."""
    return min(FIRST_RETRY * 2 ** min(failures - 1, 30), longest)


def retry_wait(failures: int) -> int:
    """The wait after an address has refused, or given a notice, so many times in a row."""
    return min(HOUR * 4 ** min(failures - 1, 10), MAX_PAGE_RETRY)


def probation_wait(last_wait: int | None) -> int | None:
    """When to check again that an address gives what was stored on weak evidence. None once it has done so enough."""
    if not last_wait or last_wait < DAY - HOUR:
        return DAY - HOUR
    return 2 * last_wait if last_wait < 3 * DAY else None


def quiet_wait(false_alarms: int, *, reworded: bool) -> int:
    """How long to ignore announced changes of an address, after so many in a row have proved false."""
    if false_alarms < 2:
        return 0
    return 12 * HOUR if reworded else min(DAY * 2 ** min(false_alarms - 2, 10), 6 * DAY)


def recheck_wait(last_wait: int | None, *, changed: bool, watched: bool) -> int:
    """How long a fetched page is left alone. A `watched` one is where a site's new pages show up."""
    shortest, longest = (0, 2 * DAY) if watched else (7 * DAY, 180 * DAY)
    if last_wait is None or changed:
        return shortest
    return min(max(2 * last_wait, shortest, MIN_INTERVAL), longest)
