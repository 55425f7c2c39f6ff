"""Template filters for numbers, dates and names."""

import time
from datetime import datetime

from ...service.source_records import Source
from .base import blueprint

_UNITS = (("year", 365 * 86_400), ("month", 30 * 86_400), ("day", 86_400), ("hour", 3600), ("minute", 60))


@blueprint.app_template_filter()
def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@blueprint.app_template_filter()
def relative(moment: datetime) -> str:
    """Such as "3 days ago" or "in 2 hours". An age is rounded down, as wishes about age count it."""
    seconds = time.time() - moment.timestamp()
    for unit, length in _UNITS:
        if abs(seconds) >= length:
            count = seconds / length
            return f"{counted(int(count), unit)} ago" if count > 0 else f"in {counted(round(-count), unit)}"
    return "just now" if seconds > 0 else "in a moment"


@blueprint.app_template_filter()
def long_date(moment: datetime) -> str:
    return f"{moment.day} {moment:%B} {moment.year}"


@blueprint.app_template_filter("name")
def name_of(source: Source) -> str:
    return source.title or source.url.partition("://")[2].removeprefix("www.").rstrip("/")


@blueprint.app_template_filter()
def percent(part: float) -> str:
    return f"{part:.0%}"


@blueprint.app_template_filter()
def sentence(message: str) -> str:
    return message[:1].upper() + message[1:]
