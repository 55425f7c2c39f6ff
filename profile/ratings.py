"""What a rating means, and when a profile has enough of them."""

from collections.abc import Mapping

from ..common.errors import BadInput
from ..common.records import LIKE

LIKES_NEEDED = 3


def check_stars(stars: object) -> int:
    if isinstance(stars, bool) or not isinstance(stars, int) or not 1 <= stars <= 5:
        raise BadInput(f"A rating is a whole number from 1 to 5, not {stars!r:.40}")
    return stars


def likes_in(count_by_stars: Mapping[int, int]) -> int:
    return sum(count for stars, count in count_by_stars.items() if stars >= LIKE)


def likes_needed(count_by_stars: Mapping[int, int]) -> int:
    return max(0, LIKES_NEEDED - likes_in(count_by_stars))
