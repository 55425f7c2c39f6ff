"""The Steer page's controls, to an expression and back."""

import pytest

from likelier.recommender.preferences.wishes import MAX_TERMS
from likelier.service import BadInput, TooLarge
from likelier.service.preferences.controls import Wish, expression_of, wishes_in


def test_priorities_order_the_wishes_and_equal_ones_stand_side_by_side():
    wishes = {"length": Wish("5 minutes or less", 3), "age": Wish("The newer the better", 3), "words": Wish("rust", 1)}
    assert expression_of(wishes) == 'LSPO(FO("rust" in text), ANY(), NCO(FO(minutes <= 5), IO(age)), SO(score))'
    assert expression_of({"words": Wish("“box office” film")}) == (
        'LSPO(FO("box office" in text or "film" in text), SO(score))'
    )
    assert expression_of({"words": Wish(" , ")}) == ""


@pytest.mark.parametrize(
    "expression",
    [
        "LSPO(FO(minutes <= 7), SO(score))",
        "LSPO(IO(age), FO(age < 8), SO(score))",
        'LSPO(NCO(FO(minutes <= 5), FO("oven" in keywords), NCO(age, minutes)), SO(score))',
    ],
)
def test_a_wish_that_no_control_shows_is_kept_whole(expression):
    assert any(kind.startswith("other") for kind in wishes_in(expression))
    assert expression_of(wishes_in(expression)) == expression


def test_mistakes_and_limits():
    words = [f"w{number}" for number in range(MAX_TERMS + 1)]
    assert expression_of({"words": Wish(" ".join(words[1:]))})
    with pytest.raises(TooLarge):
        expression_of({"words": Wish(" ".join(words))})
    with pytest.raises(BadInput, match="choices for length"):
        expression_of({"length": Wish("tiny")})
    with pytest.raises(BadInput, match="priority"):
        expression_of({"words": Wish("rust", 4)})
    with pytest.raises(BadInput, match="letter or digit"):
        expression_of({"words": Wish("?!")})
