"""Template filters for numbers, dates and names."""

import mimetypes
import time
from datetime import datetime
from urllib.parse import urlsplit

from ...common.records import Page
from .base import blueprint

_UNITS = (("year", 365 * 86_400), ("month", 30 * 86_400), ("day", 86_400), ("hour", 3600), ("minute", 60))


@blueprint.app_template_filter()
def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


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


@blueprint.app_template_filter()
def host(address: str) -> str:
    return (urlsplit(address).hostname or "").removeprefix("www.")


@blueprint.app_template_filter()
def player_of(page: Page) -> str | None:
    """The element that plays a page's enclosure, `audio` or `video`. None if that is no file, but a web page."""
    if not page.enclosure or page.enclosure.type == "text/html":
        return None
    media_type = page.enclosure.type or mimetypes.guess_type(urlsplit(page.enclosure.url).path)[0] or ""
    return "video" if media_type.startswith("video/") else "audio"


@blueprint.app_template_filter()
def length_of(page: Page) -> str:
    """Such as "4 min read" or "1 h 12 min listen". Empty when it is not known."""
    if not page.enclosure:
        return f"{page.minutes or 1} min read" if page.excerpt else ""
    is_audio = player_of(page) == "audio"
    if not page.enclosure.seconds:
        return "Audio" if is_audio else "Video"
    hours, minutes = divmod(page.minutes or 1, 60)
    span = " ".join(f"{number} {unit}" for number, unit in ((hours, "h"), (minutes, "min")) if number)
    return f"{span} {'listen' if is_audio else 'video'}"


@blueprint.app_template_filter()
def percent(part: float) -> str:
    return f"{part:.0%}"


@blueprint.app_template_filter()
def sentence(message: str) -> str:
    return message[:1].upper() + message[1:]
