import random

import pytest

from likelier.service import BadInput, TooLarge
from likelier.service.preferences.controls import CHOICES, KINDS, MAX_TERMS, Wish, expression_of, wishes_in


def test_priorities_order_the_wishes_and_equal_ones_stand_side_by_side():
    wishes = {"length": Wish("5 minutes or less", 3), "age": Wish("The newer the better", 3), "words": Wish("rust", 1)}
    assert expression_of(wishes) == 'LSPO(FO("rust" in keywords), NCO(FO(minutes <= 5), IO(age)), SO(score))'
    assert expression_of({"words": Wish(" , ")}) == ""


def test_controls_come_back_from_their_expression():
    rng = random.Random(7)
    typed = {"sites": ["a.example", "a.example, b.example"], "words": ["c++", 'say"), a\\b', "茶"]}
    for _ in range(150):
        wishes = {
            kind: Wish(rng.choice(list(CHOICES.get(kind) or typed[kind.removeprefix("not_")])), rng.randint(1, 3))
            for kind in KINDS
            if rng.random() < 0.5
        }
        found = wishes_in(expression_of(wishes))
        assert {kind: wish.value for kind, wish in found.items()} == {kind: wish.value for kind, wish in wishes.items()}
        assert expression_of(found) == expression_of(wishes)


@pytest.mark.parametrize(
    "expression",
    ["FO(minutes <= 7)", "LSPO(IO(age), FO(age <= 7))", 'FO("two words" in keywords)', "LSPO(SO(score), IO(age))"],
)
def test_an_expression_beyond_the_controls_is_not_approximated(expression):
    assert wishes_in(expression) is None


def test_mistakes_and_limits():
    words = [f"w{number}" for number in range(MAX_TERMS + 1)]
    assert expression_of({"words": Wish(" ".join(words[1:]))})
    with pytest.raises(TooLarge):
        expression_of({"words": Wish(" ".join(words))})
    with pytest.raises(BadInput, match="choices for length"):
        expression_of({"length": Wish("tiny")})
    with pytest.raises(BadInput, match="priority"):
        expression_of({"words": Wish("rust", 4)})
