"""Checks on what a person may choose for a profile: its name, scorer, starting phrase and mutes."""

import re

from ..common.addresses import site_named
from ..common.errors import BadInput, TooLarge

SCORERS = ("blend", "classic")
MAX_PHRASE_LENGTH = 500
MAX_MUTES = 500

_NAME = re.compile(r"\w([\w .-]{0,62}\w)?")


def check_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise BadInput(f"{name[:80]!r} is not a profile name; use up to 64 letters, digits, spaces, dots or hyphens")
    return name


def check_scorer(scorer: str) -> str:
    if scorer not in SCORERS:
        raise BadInput(f"There is no scorer named {scorer[:80]!r}; choose {' or '.join(SCORERS)}")
    return scorer


def check_phrase(phrase: str) -> str:
    if len(phrase) > MAX_PHRASE_LENGTH:
        raise TooLarge(f"A phrase may have at most {MAX_PHRASE_LENGTH} characters")
    return " ".join("".join(letter if letter.isprintable() else " " for letter in phrase).split())


def check_mute(kind: str, value: str) -> str:
    """The value as it is stored."""
    if kind == "site":
        return site_named(value)
    if kind != "word":
        raise BadInput(f"A mute is by word or by site, not by {kind[:80]!r}")
    if not re.search(r"[^\W_]", value):
        raise BadInput("A muted word needs at least one letter or digit")
    return check_phrase(value).lower()
