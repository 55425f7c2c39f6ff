"""Dates as feeds, pages and export files spell them, to and from epoch seconds."""

import re
from datetime import UTC, datetime, timedelta, timezone

MINUTE, HOUR, DAY = 60, 3600, 86400
MAX_DATE_LENGTH = 100

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# In German, French, Spanish, Italian, Portuguese and Dutch, which a server's locale puts even into RFC 822 dates.
_MONTH_NAMES = (
    "januar jänner janvier enero gennaio janeiro januari", "februar février febrero febbraio fevereiro februari",
    "märz mrz mars marzo março maart mrt", "april avril abril aprile", "mai mayo maggio maio mei",
    "juni juin junio giugno junho", "juli juillet julio luglio julho", "august août agosto augustus",
    "september septembre septiembre settembre setembro", "oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro", "dezember décembre diciembre dicembre dezembro december",
)  # fmt: skip
# Where an abbreviation names several zones, it has its RFC 822 meaning (CST) or its commonest one (IST, BST).
_ZONES_BY_HOURS = {
    -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "MST PDT", -6: "CST MDT", -5: "EST CDT COT PET", -4: "AST EDT",
    -3.5: "NST", -3: "ADT ART BRT", -2.5: "NDT", -2: "BRST", 0: "Z UT UTC GMT WET", 1: "BST CET MET MEZ WAT WEST",
    2: "CEST MEST MESZ EET CAT SAST", 3: "EEST MSK EAT IDT TRT", 3.5: "IRST", 4: "MSD GST", 5: "PKT", 5.5: "IST",
    5.75: "NPT", 7: "ICT WIB", 8: "AWST HKT MYT PHT SGT WITA", 9: "JST KST WIT", 9.5: "ACST", 10: "AEST",
    10.5: "ACDT", 11: "AEDT", 12: "NZST", 13: "NZDT",
}  # fmt: skip
_ZONES = {name: int(hours * 3600) for hours, names in _ZONES_BY_HOURS.items() for name in names.split()}

_EPOCH_DIGITS = re.compile(r"([0-9]{9,10})(?:[0-9]{3}){0,2}(?:\.[0-9]+)?")
_RFC_822 = re.compile(r"(\w{3}, )?\d\d? [a-z]{3} \d{4} \d\d:\d\d(:\d\d)? ([+-]\d{4}|[a-z]+)", re.IGNORECASE)
_NAMED_OFFSET = re.compile(r"(?<![a-z])(?:GMT|UTC?) ?(?=[+-]\d)", re.IGNORECASE)
_WEEKDAY_OR_COMMENT = re.compile(rf"^(?!{'|'.join(_MONTHS)})[^\W\d]+\.?,|\([^()]*\)$", re.IGNORECASE)
_DAY_MONTH_YEAR = re.compile(r"(?:[^\W\d][\w-]*\.?,? )?(\d\d?)\.? (?:de )?([^\W\d]{3,})\.? (?:de )?(\d{4})\b(.*)")
_IDEOGRAPHIC = re.compile(r"(\d{4})年 ?(\d\d?)月 ?(\d\d?)日")
_NEEDLESS = re.compile(r"(?<=[ :]\d\d [+-]\d{4}) [A-Z]{3,5}$| (?:um|à|Uhr)\b")
_DOTTED_DAY_FIRST = re.compile(r"(?<![\d.])\d\d?\. ?\d\d?\. ?\d\d")
_CLOCK_DURATION = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+(?:\.\d+)?)")
_UNIT_DURATION = re.compile(
    r"(?:P(?:0[YMD])*T)?(?:(\d+) ?h[a-z]* ?)?(?:(\d+) ?m[a-z]* ?)?(?:(\d+(?:\.\d+)?) ?s[a-z]*)?", re.I
)


def parse_date(text: str) -> int | None:
    """Return the instant in epoch seconds, or None unless the text gives a year, a month and a day.

    A time without a zone is UTC. Bare digits count seconds, milliseconds or microseconds, by their length.
    """
    text = " ".join(text.split())
    if len(text) > MAX_DATE_LENGTH:
        return None
    if digits := _EPOCH_DIGITS.fullmatch(text):
        return int(digits[1])
    try:
        when = _rfc_822(text) or _iso_8601(text) or _any_spelling(text)
        if when is None:
            return None
        when = when.astimezone(UTC) if when.tzinfo else when.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError):
        return None
    # Programs write the year 1 for "no date".
    return (when - _EPOCH) // timedelta(seconds=1) if when.year > 1000 else None


def parse_duration(text: str) -> int | None:
    """Seconds, from `3723`, `62:03`, `1:02:03`, `PT1H2M3S` or `1 h 2 min`. None for anything else, or over 30 days."""
    text = text.strip()[:MAX_DATE_LENGTH]
    match = _CLOCK_DURATION.fullmatch(text) or _UNIT_DURATION.fullmatch(text)
    parts = zip(match.groups("0"), (HOUR, MINUTE, 1), strict=True) if match else ()
    seconds = round(sum(float(number) * unit for number, unit in parts))
    return seconds if 0 < seconds <= 30 * DAY else None


def moment(epoch: float) -> datetime:
    """The instant in UTC. Unlike `datetime.fromtimestamp` on Windows, this reaches back before 1970."""
    return _EPOCH + timedelta(seconds=epoch)


def iso(when: datetime | float | None) -> str | None:
    """Spell an instant in ISO 8601. A `datetime` must be in UTC."""
    if when is None:
        return None
    return (when if isinstance(when, datetime) else moment(when)).isoformat().replace("+00:00", "Z")


def _zone_seconds(name: str | None, offset: int | None = None) -> int:
    return offset or _ZONES.get((name or "").upper(), 0)


def _rfc_822(text: str) -> datetime | None:
    """Only the strict form. A zone's name is looked up here, since `email.utils` knows only the American ones."""
    from email.utils import parsedate_to_datetime

    zone = text.rpartition(" ")[2].upper()
    if not _RFC_822.fullmatch(text) or (zone.isalpha() and zone not in _ZONES):
        return None
    try:
        when = parsedate_to_datetime(text.replace(":60 ", ":59 "))
    except ValueError:
        return None
    return when.replace(tzinfo=timezone(timedelta(seconds=_ZONES[zone]))) if zone in _ZONES else when


def _iso_8601(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None


def _in_english(text: str) -> str:
    text = _IDEOGRAPHIC.sub(r"\1-\2-\3 ", _NEEDLESS.sub("", text))
    if match := _DAY_MONTH_YEAR.fullmatch(text):
        day, word, year, rest = match.groups()
        months = [
            month for month, names in zip(_MONTHS, _MONTH_NAMES, strict=True) if f" {word.lower()}" in f" {names}"
        ]
        if len(months) == 1:
            return f"{day} {months[0]} {year}{rest}"
    return text


def _any_spelling(text: str) -> datetime | None:
    from dateutil.parser import parse

    # dateutil reads "GMT+7" as POSIX does, seven hours west; people mean east.
    text = _NAMED_OFFSET.sub("", _WEEKDAY_OR_COMMENT.sub("", _in_english(text)))
    day_first = bool(_DOTTED_DAY_FIRST.search(text))
    # dateutil fills a missing part from the default, so two defaults reveal a partial date.
    first, second = (
        parse(text, default=default, dayfirst=day_first, tzinfos=_zone_seconds)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    return first if first.date() == second.date() else None
