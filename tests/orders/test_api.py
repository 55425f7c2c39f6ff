"""Tables, explanations and the work limit, as a program uses them."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone

import numpy as np
import pytest

from likelier.common.errors import BadInput, TooLarge
from likelier.recommender.orders import (
    FO,
    IO,
    NCO,
    SO,
    Compare,
    Labels,
    Numbers,
    Sets,
    Table,
    attr,
    describe,
    diagram,
    from_records,
    layers,
    maxima,
    pairs,
    parse,
    rank,
    score_peers,
    unmet,
)
from likelier.recommender.orders.engine import budget
from likelier.recommender.orders.tables import columns

STEMS = {"rust": 1, "crab": 2, "go": 3}


@pytest.fixture
def pages():
    def never():
        raise AssertionError("no order names this column")

    return Table(
        4,
        {
            "score": Numbers(np.array([0.1, 0.9, 0.5, np.nan], np.float32)),
            "minutes": Numbers(np.array([5, 20, 5, 255], np.uint8)),
            "site": Labels(np.array([0, 1, 1, -1]), ["a.org", "b.org"], lambda text: text.lower().removeprefix("www.")),
            "words": lambda: Sets(
                np.array([[1, 2], [2, 1], [3, 0], [0, 0]], np.uint32),
                lambda text: [STEMS.get(word.removesuffix("s"), -1) for word in text.split()],
                pad=0,
            ),
            "costly": never,
        },
        find={"a": 0, "b": 1, "elsewhere": None}.__getitem__,
        like={"a": np.array([1, 0.2, 0.6, 0]), "b": np.array([0.2, 1, 0.3, 0])}.__getitem__,
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("FO(site == 'WWW.B.org')", [[1, 2], [0, 3]]),
        ("FO(site != 'b.org')", [[0], [1, 2, 3]]),
        ("FO('rust crabs' in words)", [[1, 0], [2, 3]]),
        ("FO('rust zig' in words or '' in words)", [[1, 2, 0, 3]]),
        ("words", [[1, 2, 0], [3]]),
        ("IO(score)", [[0], [2], [1], [3]]),
        ("FO(score <= 0.1)", [[0], [1, 2, 3]]),
        ("IO(minutes)", [[2, 0], [1], [3]]),
        ("AO(minutes, 1000)", [[3], [1], [2, 0]]),
        ("SO(LIKE('a'))", [[0], [2], [1], [3]]),
        ("FO(CLOSER('a', 'b'))", [[2, 0], [1, 3]]),
        ("PREFER('a', 'b')", [[2, 0, 3], [1]]),
        ("PREFER('elsewhere', 'b')", [[1, 2, 0, 3]]),
    ],
)
def test_columns_and_hooks(pages, text, expected):
    assert [layer.tolist() for layer in layers(parse(text), pages)] == expected


def test_nothing_to_order(pages):
    nobody = np.zeros(4, bool)
    assert len(rank(SO("score"), pages, 0).rows) == len(maxima(SO("score"), pages, nobody)) == 0
    assert layers(SO("score"), pages, nobody) == layers(parse("NCO(a, AO(b, 1))"), from_records([])) == []


def test_objects_properties_dates_and_infinities():
    @dataclass
    class Trip:
        starts: date | None
        cost: float | None

        @property
        def half(self):
            return self.cost and self.cost / 2

    late_in_the_west = datetime(2025, 1, 1, 23, tzinfo=timezone(timedelta(hours=-5)))
    table = from_records([Trip(None, None), Trip(date(2025, 1, 2), -np.inf), Trip(late_in_the_west, 4)])
    assert rank(parse("starts"), table).rows.tolist() == rank(parse("half"), table).rows.tolist() == [2, 1, 0]
    assert rank(IO("half"), table).layers.tolist() == [1, 2, 3]
    assert maxima(FO(attr("starts") > date(2025, 1, 2)), table).tolist() == [2]
    assert maxima(SO("starts", lambda moment: -moment.hour), table).tolist() == [1]


def test_likeness_to_an_infinite_value():
    table = from_records([{"id": "a", "x": 1.0}, {"id": "b", "x": np.inf}])
    assert maxima(parse("SO(LIKE('b'))"), table).tolist() == [1]


def test_an_attribute_has_one_kind_of_value():
    with pytest.raises(BadInput, match="mixes"):
        rank(parse("tags"), from_records([{"tags": ["a"]}, {"tags": "a"}]))


def test_unmet_lists_each_missed_wish_once(pages):
    order = parse("LSPO(NCO(FO(minutes <= 10), IO(FO(site == 'a.org'))), PREFER('a', 'b'), FO(minutes <= 10), score)")
    assert [[describe(wish) for wish in missed] for missed in unmet(order, pages, [0, 1, 2, 3])] == [
        ["site is not a.org"],
        ["minutes at most 10", "a rather than b"],
        [],
        ["minutes at most 10", "site is not a.org"],
    ]


def test_describe_asks_the_caller_first():
    def wording(node):
        return f"{node.value} minutes or less" if isinstance(node, Compare) and node.op == "<=" else None

    order = parse("LSPO(NCO(FO(not minutes > 10), FO('go' not in words)), AO(age, 3), IO(minutes), SO(LIKE('a')))")
    said = "(10 minutes or less and words without go), then age about 3, then lower minutes, then like a"
    assert describe(order, wording) == said


@pytest.mark.parametrize(
    ("text", "peers"),
    [
        ("SO(score)", [0, 1, 2, 3]),
        ("LSPO(FO(minutes < 30), score)", [0, 1, 2]),
        ("NCO(minutes, IO(IO(score)))", [0, 2]),
        ("AO(words, ['go'])", [0, 1]),
        ("LSPO(PREFER('a', 'b'), score)", [0]),
        ("IO(score)", None),
        ("LSPO(FO(Score > 0.2), score)", None),
        ("AO(score, 0.5)", None),
    ],
)
def test_score_peers(pages, text, peers):
    found = score_peers(parse(text), pages)
    assert (found and np.flatnonzero(found(0)).tolist()) == peers


def test_a_query_past_the_work_limit_is_refused(monkeypatch):
    x = np.random.default_rng(0).random(5000)
    table = Table(len(x), {"x": Numbers(x), "y": Numbers(-x), "score": Numbers(x * 7 % 1)})
    monkeypatch.setattr(budget, "MAX_STEPS", 1_000_000)
    monkeypatch.setattr(budget, "MAX_STEPS_PER_ROW", 0)
    assert len(rank(parse("LSPO(FO(x > 0.5), score)"), table, 100).rows) == 100
    with pytest.raises(TooLarge, match="more than 1,000,000 comparisons"):
        rank(parse("LSPO(NCO(x, y), score)"), table, 100)


def test_the_work_limit_is_exact():
    allowance = budget.Budget(3)
    allowance.spend(budget.MAX_STEPS + 3 * budget.MAX_STEPS_PER_ROW)
    with pytest.raises(TooLarge):
        allowance.spend(1)


def test_size_limits():
    wide = Table(10_000, {"s": Sets(np.tile(np.arange(101), (10_000, 1)), lambda text: [])})
    with pytest.raises(TooLarge, match="100,000,000"):
        rank(NCO(*["s"] * 100), wide)
    too_many = diagram.MAX_PAIRED_ROWS + 1
    with pytest.raises(TooLarge, match="2,000"):
        pairs(parse("x"), Table(too_many, {"x": Numbers(np.zeros(too_many))}))
    with pytest.raises(TooLarge, match="100,000,000"):
        Sets.of([map(str, range(columns.MAX_SET_CELLS // 10_000))] + [None] * 10_000, str.split)
