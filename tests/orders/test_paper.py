"""The paper's 27 examples, and the edge cases around them."""

import json
from pathlib import Path

import pytest
from orders_oracle import tree
from shared_data import SHARED, needs_shared

from likelier.recommender.orders import from_records, layers, maxima, pairs, parse, rank
from likelier.service.order_csv.typed_csv import TypedCsv

DATA = Path(__file__).parent / "data"
EXAMPLES = json.loads((DATA / "paper_examples.json").read_text())
# One case records a meaning that was rejected: that a missing value is incomparable.
EDGES = [case for case in json.loads((DATA / "edge_cases.json").read_text()) if "missing" not in case]

EXAMPLE_27 = """NCO(
    LSPO(NCO(FO(Duration >= 7), FO(Duration <= 12)), AO(Duration, 9)),
    LSPO(NCO(FO(Accommodation != "HolidayFlat"), FO(Accommodation != "OneStar"), FO(Accommodation != "FiveStars")),
         BASE(Accommodation, "OneStar", "TwoStars", "ThreeStars", "FourStars", "FiveStars")))"""


def test_every_case_is_here():
    assert [example["example"] for example in EXAMPLES] == list(range(1, 28))
    assert len(EDGES) == 25


@pytest.mark.parametrize("case", EXAMPLES + EDGES, ids=lambda case: str(case.get("example") or case["name"]))
def test_pairs_and_layers_agree(case):
    records = sorted(case["domain"], key=lambda record: record["id"])
    ids, table = [record["id"] for record in records], from_records(records)
    order = parse(str(tree(case["expr"])))

    assert sorted([ids[low], ids[high]] for low, high in pairs(order, table)) == sorted(case["pairs"])
    assert [{ids[row] for row in layer} for layer in layers(order, table)] == list(map(set, case["expected_layers"]))
    assert [ids[row] for row in rank(order, table).rows] == case["expected_ranking"]
    assert {ids[row] for row in maxima(order, table)} == set(case["maxima"] or case["expected_layers"][0])


@needs_shared
def test_example_27_on_the_travel_case_base():
    with (SHARED / "orders" / "travel.csv").open("rb") as file:
        catalogue = TypedCsv.read(file)
    recorded = json.loads((SHARED / "orders" / "travel_example27.json").read_text())["layers"]

    found = layers(parse(EXAMPLE_27), catalogue.table)

    assert [sorted(int(catalogue.rows[row].cells[0]) for row in layer) for layer in found] == recorded
    assert (len(found), len(found[0])) == (9, 74)
