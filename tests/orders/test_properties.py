"""Random expressions on random records, against brute force."""

import random

import numpy as np
import orders_oracle as oracle
import pytest

from likelier.recommender.orders import Numbers, Table, engine, from_records, maxima, pairs, parse, rank
from likelier.recommender.orders.engine import best_rows, compiler, domination_count, grid_prune, ranking

STARS = ["one", "two", "three", "four"]
NUMBERS = ["a", "b", "c", "score"]


def random_cases(rng, count):
    spread, gaps = rng.choice([2, 4, 9, 1000]), rng.choice([0, 0, 0.15])

    def case(number):
        a = rng.randrange(spread) * 9 / spread
        values = {
            "a": a,
            "b": rng.randrange(min(spread, 9)),
            "c": rng.choice([9 - a, rng.randrange(spread) * 9 / spread]),
            "score": rng.choice([0, rng.randrange(spread) / spread]),
            "stars": rng.choice([*STARS, "flat", "tent"]),
            "tags": rng.sample("pqrs", rng.randrange(4)),
        }
        return {"id": f"r{number}"} | {name: None if rng.random() < gaps else value for name, value in values.items()}

    return [case(number) for number in range(count)]


def random_predicate(rng, depth=2):
    match rng.randrange(7 if depth else 4):
        case 0:
            return {"attr": "stars", "cmp": rng.choice(["==", "!="]), "value": rng.choice([*STARS, "unheard of"])}
        case 1:
            return {"attr": "tags", "cmp": "has", "value": rng.choice("pqrz")}
        case 4:
            return {"cmp": "implies", "if": random_predicate(rng, depth - 1), "then": random_predicate(rng, depth - 1)}
        case 5:
            return {"cmp": rng.choice(["and", "or"]), "args": [random_predicate(rng, depth - 1) for _ in range(2)]}
        case 6:
            return {"cmp": "not", "of": random_predicate(rng, depth - 1)}
    return {"attr": rng.choice("abc"), "cmp": rng.choice(["==", "!=", "<", "<=", ">", ">="]), "value": rng.randrange(9)}


def random_order(rng, depth=3):
    if depth and rng.random() < 0.3 * depth:
        if rng.random() < 0.15:
            return {"op": "IO", "of": random_order(rng, depth)}
        parts = [random_order(rng, depth - 1) for _ in range(rng.choice([1, 2, 2, 2, 3, 3]))]
        return {"op": rng.choice(["NCO", "LSPO"]), "args": parts}
    number = {"op": "BASE", "attr": rng.choice(NUMBERS)}
    stars, tags = {"op": "BASE", "attr": "stars", "chain": STARS}, {"op": "BASE", "attr": "tags", "subset": True}
    better, worse = rng.sample(["r0", "r1", "r2"], 2)
    weighted = [
        (3, number),
        (1, stars),
        (1, tags),
        (2, {"op": "IO", "of": number}),
        (4, {"op": "FO", "pred": random_predicate(rng)}),
        (2, {"op": "SO", "attr": "score"}),
        (1, {"op": "SO", "attr": "stars", "sim": {name: rng.choice([-1, 0.5, 1]) for name in STARS}}),
        (4, {"op": "AO", "of": number, "ideal": rng.choice([0.5, 1, 3, 4.5])}),
        (1, {"op": "AO", "of": stars, "ideal": rng.choice([*STARS, "flat"])}),
        (1, {"op": "AO", "of": tags, "ideal": rng.sample("pqrz", rng.randrange(4))}),
        (1, {"op": "PAIR", "better": better, "worse": worse}),
    ]
    return rng.choices([order for _, order in weighted], [weight for weight, _ in weighted])[0]


@pytest.fixture(params=["as shipped", "every fast path"])
def thresholds(request, monkeypatch):
    """With the thresholds shrunk, a few dozen rows take the paths that are meant for a million."""
    if request.param == "every fast path":
        for module, name, value in [
            (grid_prune, "_ENOUGH", 2),
            (grid_prune, "_QUANTILE_SAMPLE", 6),
            (engine.layers, "_FEW_ROWS", 1),
            (engine.layers, "_FEW_WANTED", 3),
            (domination_count, "MATRIX_ROWS", 6),
            (domination_count, "_LAYER", 0),
            (ranking, "_SMALL_GROUP", 3),
            (best_rows, "_FEW", 2),
            (engine.maxima, "TILE", 4),
            (engine.maxima, "_FEW_CANDIDATES", 2),
            (compiler, "_MEMBERS_AS_KEYS", 0),
        ]:
            monkeypatch.setattr(module, name, value)


def ranked_ids(order, table, cases, k=None, among=None):
    rows, layers = rank(order, table, k, among)
    return [(cases[row]["id"], layer) for row, layer in zip(rows, layers, strict=True)]


@pytest.mark.usefixtures("thresholds")
@pytest.mark.parametrize("seed", range(3))
def test_every_k_agrees_with_the_oracle(seed):
    rng = random.Random(seed)
    cycles = 0
    for trial in range(13):
        cases, expression = random_cases(rng, rng.randrange(3, 25)), random_order(rng)
        if trial % 3 == 0:  # The shape that cycles most.
            conflict = {"op": "NCO", "args": [random_order(rng, 0), random_order(rng, 0)]}
            expression = {"op": "LSPO", "args": [conflict, expression]}
        order, table, expected = oracle.tree(expression), from_records(cases), oracle.ranking(expression, cases)
        assert parse(str(order)) == order
        for k in range(1, len(cases) + 2):
            assert ranked_ids(order, table, cases, k) == expected[:k], f"{order} with k={k}"
        assert [cases[row]["id"] for row in maxima(order, table)] == [id for id, layer in expected if layer == 1] != []

        among = np.array([rng.random() < 0.7 for _ in cases])
        some = [case for case, kept in zip(cases, among, strict=True) if kept]
        assert ranked_ids(order, table, cases, 5, among) == oracle.ranking(expression, some)[:5]

        layer_of = dict(expected)
        found = {(cases[low]["id"], cases[high]["id"]) for low, high in pairs(order, table)}
        assert found == {(x["id"], y["id"]) for x in cases for y in cases if oracle.lower(expression, x, y)}
        cycles += any(layer_of[low] <= layer_of[high] for low, high in found)
    assert cycles, "the sample should hold orders that cycle"


def all_pairs_layers(order, table):
    """Layers from the full matrix of `compare`, which the test above holds to the oracle."""

    def best(relation, left):
        if relation not in above:
            above[relation] = relation.compare(relation)[1]
        top = left & ~above[relation][left].any(axis=0)
        if top.any():
            return top
        for part in relation.parts:
            left = best(part, left)
        return left

    relation, above = compiler.compile_order(order, table), {}
    layers = np.zeros(table.size, int)
    while np.count_nonzero(layers) < 200:
        layers[best(relation, layers == 0)] = layers.max() + 1
    return layers


@pytest.mark.parametrize(
    "text",
    [
        "NCO(x, y)",
        "NCO(x, y, score)",
        "NCO(FO(x > 0.2), AO(whole, 8), IO(y))",
        "LSPO(NCO(FO(x > 0.9), FO(y > 0.2), FO(whole < 9)), SO(score))",
        "LSPO(AO(x, 0.5), y)",
        "LSPO(FO(x > 0.99), whole, NCO(x, score))",
        "LSPO(NCO(x, whole), score)",
    ],
)
def test_thousands_of_rows_agree_with_all_pairs(text):
    rng, size = np.random.default_rng(1), 2000
    x = rng.random(size, np.float32)
    score = np.where(rng.random(size) < 0.5, 0, rng.random(size))
    columns = {"x": x, "y": 1 - x + rng.normal(0, 0.05, size), "whole": rng.integers(1, 40, size, np.uint8)}
    table = Table(size, {name: Numbers(values) for name, values in (columns | {"score": score}).items()})
    layers = all_pairs_layers(parse(text), table)
    expected = np.lexsort([-score, np.where(layers, layers, size)])

    for k in (1, 20, 200):
        found = rank(parse(text), table, k)
        assert found.rows.tolist() == expected[:k].tolist()
        assert found.layers.tolist() == layers[expected[:k]].tolist()
