"""Cleaning the characters of a text, in time that is linear in its length."""

import re
import unicodedata

import regex

MAX_COMBINING_MARKS = 30
"""The most marks kept on one letter, as in Unicode's Stream-Safe Text Format. Normalising more is quadratic."""

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u2060\ufeff]")
_TOO_MANY_MARKS = regex.compile(rf"(\p{{M}}{{{MAX_COMBINING_MARKS}}})\p{{M}}+")


def clean(text: str) -> str:
    """The text in NFC, without control characters, soft hyphens, or zero-width spaces at its ends."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text).strip("\u200b")
    if unicodedata.is_normalized("NFC", text):
        return text
    return unicodedata.normalize("NFC", _TOO_MANY_MARKS.sub(r"\1", text))
