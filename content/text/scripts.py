"""Writing systems other than the Latin one."""

from typing import NamedTuple

import numpy as np


class Script(NamedTuple):
    ranges: tuple[tuple[int, int], ...]
    """Its code points, each pair from a first up to but not including a last."""

    word_length: float
    """About how many of its characters say as much as an English word."""

    language: str | None = None
    """The language that it nearly always means, if there is one."""


KANA = Script(((0x3040, 0x3100),), 2.2, "ja")
HAN = Script(((0x3400, 0xA000),), 1.6, "zh")
SCRIPTS = (
    KANA,
    HAN,
    Script(((0xAC00, 0xD7B0),), 2.5, "ko"),  # Hangul
    Script(((0x0370, 0x0400),), 5, "el"),  # Greek
    Script(((0x0400, 0x0530),), 5.5),  # Cyrillic
    Script(((0x0530, 0x0590),), 5.5, "hy"),  # Armenian
    Script(((0x0590, 0x0600),), 3.8, "he"),  # Hebrew
    Script(((0x0600, 0x0780),), 4),  # Arabic
    Script(((0x0900, 0x0E00), (0x0E80, 0x1380)), 5),  # The scripts of South and South-East Asia, Georgian and Ethiopic
    Script(((0x0E00, 0x0E80),), 4.5, "th"),  # Thai
)

_NOT_LATIN = "am ar be bg bn el fa gu he hi hy ja ka kk km kn ko lo mk ml mr my ne pa ru si ta te th uk ur zh"
NOT_LATIN = frozenset(_NOT_LATIN.split())
"""Languages that are written in these scripts."""

FIRST_NOT_LATIN = "\u0370"
"""A word that sorts before this begins with a Latin letter."""

_ROW = 16  # Unicode's blocks begin at multiples of this.


def words_by_script(text: str) -> dict[Script, float]:
    """About how many words a text has in each script. Chinese characters among kana count as Japanese."""
    points = np.frombuffer(text.encode("utf-32-le", errors="replace"), "<u4")
    rows = np.bincount(points[points < 0x10000] // _ROW)
    words = {
        script: sum(int(rows[first // _ROW : last // _ROW].sum()) for first, last in script.ranges) / script.word_length
        for script in SCRIPTS
    }
    if words[KANA] > words[HAN] / 10:
        words[KANA] += words.pop(HAN)
    return words
