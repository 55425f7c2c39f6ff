"""Checks on what a person may choose for a profile: its name, scorer, starting phrase and mutes."""

import re

from ..common.addresses import site_named
from ..common.errors import BadInput, TooLarge
from ..common.words import term_of

SCORERS = ("blend", "classic")
MAX_PHRASE_LENGTH = 500
MAX_MUTES = 500
MUTE_KINDS = ("word", "site", "author")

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
    """One word, phrase, site or author, as it is stored."""
    if kind not in MUTE_KINDS:
        raise BadInput(f"A mute is by word, site or author, not by {kind[:80]!r}")
    if kind == "site":
        return site_named(value)
    value = check_phrase(value)
    if not term_of(value).words:
        raise BadInput(f"A muted {kind} needs at least one letter or digit")
    if kind == "author":
        return value
    return " ".join(word if term_of(word).acronyms else word.lower() for word in value.split())
