"""The names in a feed's author fields. Unlike a page's bylines, these hold mail addresses and lists, and no roles."""

import re
from collections.abc import Iterable

from ...common.records import MAX_AUTHORS

MAX_NAME_LENGTH = 100

_MAX_BYLINE_LENGTH = 5000
_MAIL_THEN_NAME = re.compile(r"[^\s@]+@\S+ \((.+)\)")
_NOT_A_NAME = re.compile(r"\([^()]*\)|<[^<>]*>|(?<!\S)(https?://|[^\s@]+@[^\s@.]+\.)\S+|^by:? |\bet al\b\.?", re.I)
_JOINS = re.compile(r";| and | & ")
_INITIALS_OR_SUFFIX = re.compile(r"([^\W\d_]\.[- ]?)+|[A-Z]{1,2}|(Jr|Sr|II|III|Inc|Ltd|LLC|Ph\.?D)\.?")


def author_names(bylines: Iterable[str]) -> tuple[str, ...]:
    """The people whom the bylines name, each once, without mail addresses or affiliations."""
    names: dict[str, str] = {}
    for byline in bylines:
        for name in _split(" ".join(byline[:_MAX_BYLINE_LENGTH].split())):
            if len(name) <= MAX_NAME_LENGTH and any(map(str.isalpha, name)) and name.lower() != "admin":
                names.setdefault(name.casefold(), name)
        if len(names) >= MAX_AUTHORS:
            break
    return tuple(names.values())[:MAX_AUTHORS]


def _split(byline: str) -> list[str]:
    """A byline is a list only if every part could be a full name: "Food and Drink" is one, as is "Doe, Jane"."""
    if mail := _MAIL_THEN_NAME.fullmatch(byline):
        byline = mail[1]
    byline = " ".join(_NOT_A_NAME.sub("", byline).split()).strip(' ,;"')
    groups = [group for part in _JOINS.split(byline) if (group := part.strip(" ,"))]
    names = [name for group in groups for name in _comma_separated(group)]
    return names if ";" in byline or len(names) > 2 or all(" " in name for name in names) else [byline]


def _comma_separated(group: str) -> list[str]:
    names: list[str] = []
    for part in filter(None, map(str.strip, group.split(","))):
        if names and _INITIALS_OR_SUFFIX.fullmatch(part):
            names[-1] += f", {part}"
        else:
            names.append(part)
    if len(names) == 2 and " " not in names[0]:
        return [f"{names[1]} {names[0]}"]
    return names if len(names) > 2 or all(" " in name for name in names) else [group]
