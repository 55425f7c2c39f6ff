"""Parsing, printing, and what a mistake says."""

import random
import re
from datetime import date

import pytest

from likelier.common.errors import BadInput, TooLarge
from likelier.recommender.orders import (
    AO,
    BASE,
    CLOSER,
    FO,
    IO,
    LIKE,
    LSPO,
    NCO,
    PREFER,
    SIM,
    SO,
    WEIGHTED,
    attr,
    from_records,
    parse,
    rank,
)
from likelier.recommender.orders.engine.compiler import MAX_TERMS
from likelier.recommender.orders.syntax.parser import MAX_DEPTH, MAX_LENGTH

TABLE = from_records(
    [
        {"id": "a", "minutes": 3, "site": "x", "tags": ["p"], "day": date(2025, 1, 31)},
        {"id": "b", "minutes": 9, "site": "y", "tags": [], "day": None},
    ]
)
MINUTES = attr("minutes")


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("lspo( fo(minutes=3) ,\n io(age) )", LSPO(FO(MINUTES == 3), IO("age"))),
        ("FO(10 ≥ minutes)", FO(MINUTES <= 10)),
        ("FO(1 < minutes <= 1e1)", FO((MINUTES > 1) & (MINUTES <= 10))),
        ("FO(minutes < 1 or minutes > 2 and not minutes == 3)", FO((MINUTES < 1) | (MINUTES > 2) & ~(MINUTES == 3))),
        ("FO('it\\'s' not in tags)", FO(~attr("tags").has("it's"))),
        ("FO(site not in [“x”, 'y'])", FO(~attr("site").one_of(["x", "y"]))),
        ("FO(day >= 2025-01-31)", FO(attr("day") >= date(2025, 1, 31))),
        ("FO(CLOSER('a', LIKE('b')))", FO(CLOSER("a", "b"))),
        ("AO(`unit price`, -.5)", AO("unit price", -0.5)),
        ("SO(WEIGHTED(2 * SIM(a, 1), LIKE(7)))", SO(WEIGHTED((2, SIM("a", 1)), LIKE(7)))),
    ],
)
def test_text_and_python_build_the_same_tree(text, order):
    assert parse(text) == order == parse(str(order))
    assert hash(parse(text)) == hash(order)


@pytest.mark.parametrize(
    "text", ['"), IO(x', "back\\slash\\", "`", "and", "", "a\nb\x00\x1b", "é😀\u202e", "\ud800", "1"]
)
def test_any_text_stays_text(text):
    order = NCO(FO(attr(text) == text), BASE(text, text), SO(text, {text: 1}), PREFER(text, "other"), SO(LIKE(text)))
    assert parse(str(order)) == order


def test_operators_are_never_confused():
    assert NCO("a", "b") != LSPO("a", "b")
    assert parse("NCO(NCO(a, b), c)") != parse("NCO(a, b, c)")


def test_python_keywords_cannot_silently_drop_a_condition():
    with pytest.raises(TypeError, match="&"):
        FO(1 < MINUTES < 5)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "expected an order"),
        ("FO(minuts <= 10)", "unknown attribute minuts; did you mean minutes? (at character 4: FO(>>>minuts <= 10))"),
        ("IO(zzz)", "the attributes are id, minutes, site, tags, day"),
        ("LPSO(minutes)", "unknown operator LPSO; did you mean LSPO?"),
        ("minutes < 10", "put it in FO(...)"),
        ("LIKE('a')", "put it in SO(...)"),
        ("NCO(minutes,\nday", "expected ',' or ')' (at character 17: NCO(minutes, day>>>)"),
        ("FO(site == x)", 'text in "quotes" (at character 12'),
        ("FO(site == 'x)", "never closed (at character 12"),
        ("IO(unit price)", "`backticks`"),
        ("FO(minutes < 'ten')", 'minutes needs a number, not "ten" (at character 4'),
        ("FO(day < 5)", "day needs a date"),
        ("FO(minutes < 1e999)", "too large"),
        ("NCO(minutes, site)", "site holds text, not numbers: state its order"),
        ("FO(tags > 2)", "tags holds sets"),
        ("AO(IO(minutes), 3)", "AO takes an attribute"),
        ("BASE(site, 'x', 'y', 'x')", '"x" twice'),
        ("PREFER('a', 'a')", "two different records"),
        ("PREFER('a', 'nobody')", 'no rows have the id "nobody"'),
        ("SO(WEIGHTED(0 * SIM(minutes)))", "weights above 0"),
        ("__import__('os').system('true')", "unexpected '.'"),
    ],
)
def test_a_mistake_is_named_and_placed(text, said):
    with pytest.raises(BadInput) as caught:
        rank(parse(text), TABLE)
    assert said in str(caught.value)
    assert str(caught.value).isprintable()


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda size: "minutes".ljust(size), MAX_LENGTH),
        (lambda depth: "IO(" * depth + "minutes" + ")" * depth, MAX_DEPTH),
        (lambda depth: "FO(" + "not " * (depth - 1) + "minutes < 1)", MAX_DEPTH),
        (lambda depth: "FO" + "(" * depth + "minutes < 1" + ")" * depth, MAX_DEPTH),
        (lambda terms: f"NCO({', '.join(['minutes'] * terms)})", MAX_TERMS),
    ],
)
def test_limits(make, limit):
    assert len(rank(parse(make(limit)), TABLE).rows) == 2
    with pytest.raises(TooLarge, match=f"{limit:,}"):
        rank(parse(make(limit + 1)), TABLE)


def test_mangled_expressions_are_answered_or_refused():
    rng = random.Random(0)
    text = """LSPO(NCO(FO(minutes <= 3 and 'p' in tags), AO(BASE(site, 'x', 'y'), 'x')),
        SO(WEIGHTED(2 * SIM(tags, ['p']), SIM(site, {'x': 1}), LIKE('a'))), IO(day))"""
    pieces = re.findall(r"[\w'<=]+\(?|\S", text)
    answered = 0
    for _ in range(1500):
        mangled = list(pieces)
        mangled[rng.randrange(len(pieces))] = rng.choice([*pieces, "", "[]", "true", "1e300"])
        try:
            answered += len(rank(parse(" ".join(mangled)), TABLE).rows) == 2
        except BadInput as error:
            assert str(error).isprintable()
    assert answered > 50
