"""The kinds of thing that a profile tells Likelier, by what it says and by what it does."""

from enum import IntEnum
from typing import Literal

EventName = Literal["seen", "opened"]
SourceLevel = Literal["always", "more", "normal", "less"]
InterestLevel = Literal["up", "normal", "down", "off"]

IMPORTED = 8
"""Added to a rating's stars when it came from an imported file."""


class Signal(IntEnum):
    """Implicit feedback on a page. A rating's signal is its stars, so these come after any of those."""

    HIDDEN = 16
    SAVED = 17
    OPENED = 18
    PASSED_OVER = 19
