"""`likelier order`: values as people spell them, and what it prints."""

import json
import shutil
import subprocess

import pytest

from likelier.recommender.orders.diagram import MAX_BOXES
from likelier.service.order_csv import typed_csv

CYCLE = "id,minutes,score\na,7,0.1\nb,6,0.9\nc,10,0.5\n"


def sheet(cells, separator=";"):
    return f"id{separator}x\n" + "".join(f'r{row}{separator}"{cell}"\n' for row, cell in enumerate(cells))


def values(printed, column="x"):
    return [item["row"][column] for item in json.loads(printed)]


@pytest.mark.parametrize(
    ("cells", "descending"),
    [
        (["9", "1,234.5", "1,000"], [1234.5, 1000, 9]),
        (["9", "1.234,5", "1.000"], [1234.5, 1000, 9]),
        (["1\u202f234,5", "0,125", "2,500"], [1234.5, 2.5, 0.125]),
        (["1'000.5", "12,34,567", "1.5E+2"], [1234567, 1000.5, 150]),
        (["(3)", "−2", "1-", "+１"], [1, -1, -2, -3]),
        (["$5", "-$7.50", "12"], [12, 5, -7.5]),
        ([" $(5.00)", " $-   ", " $ 1,200.00 "], [1200, 0, -5]),
        (["-   €", "2,50 €", "-"], [2.5, 0, None]),
        (["5%", "12.5 %"], [12.5, 5]),
        (["1 day", "10 days", "9 days"], ["10 days", "9 days", "1 day"]),
        (["007", "10"], [10, "007"]),
        (["9007199254740992", "9007199254740993"], [9007199254740993, 9007199254740992]),
        (["n/a", "", "1", "#DIV/0!", "-inf"], [1, "-inf", None, None, None]),
        (["FALSE", "True"], [True, False]),
        (["01/02/2025", "31/01/2025"], ["2025-02-01", "2025-01-31"]),
        (["1/2/25", "1/31/25", "12/1/99"], ["2025-01-31", "2025-01-02", "1999-12-01"]),
        (["01.02.2025", "02.01.2025"], ["2025-02-01", "2025-01-02"]),
        (["3 Jan 2025", "2025/1/4", "Feb 1, 2025", ""], ["2025-02-01", "2025-01-04", "2025-01-03", None]),
        (
            ["2025-01-01T23:00-05:00", "1/2/2025 3:00 AM", "1/13/2024"],
            ["2025-01-02T04:00:00Z", "2025-01-02T03:00:00Z", "2024-01-13"],
        ),
        (["", "|", "A", "b | a"], ["b | a", "A", "|", None]),
    ],
)
def test_spellings(run, cells, descending):
    assert values(run(sheet(cells), "x", "--json")) == descending


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (["1/1/2025", "01/02/2025"], 'line 3 has "01/02/2025", which could have the day or the month first'),
        (["13/1/2025", "1/14/2025"], "which is not a date like the rest"),
        (["5", "1.234"], 'line 3 has "1.234", which could have a decimal mark or a thousands separator'),
        (["1.5", "2.5", "2,5"], 'line 4 has "2,5", which is not a number like the rest'),
        (["1", "about 2", "3"], 'line 3 has "about 2", which is not a number like the rest'),
        (["1 kg", "900 g"], "in different units"),
        (["0.5", "20%"], "in different units"),
        (["900", "1.2k"], "in different units"),
    ],
)
def test_a_doubtful_column_stops_only_the_orders_that_need_it(run, cells, said):
    assert said in run(sheet(cells), "x")
    assert values(run(sheet(cells), "FO(id != '')", "--json")) == cells


def test_the_rest_of_the_file_settles_a_decimal_mark(run):
    assert values(run("x;y\n1.234;0,5\n5;1\n", "x", "--json")) == [1234, 5]
    assert values(run(sheet(["1.234", "5"], ","), "x", "--json")) == [5, 1.234]


def test_a_doubtful_score_is_not_ignored(run):
    assert 'line 4 has "high"' in run("x,score\n1,1\n1,2\n1,high\n", "x")


def test_names_and_text_match_loosely(run):
    text = "Unit Price (€),Town\n5,  CORK\n3,Malmo\u0308\n"
    for expression in ("IO(unit_price)", "IO(`Unit Price (€)`)", "FO(town == 'MALMÖ')", "FO('malmö' in town)"):
        assert json.loads(run(text, expression, "--json"))[0]["row"]["Unit Price (€)"] == 3
    assert "could be `a b` or A_B" in run("a b,A_B\n1,2\n", "ab")


def test_totals_are_left_out_only_if_they_add_up(run):
    assert "Left out the totals on line 4" in run("shop,x\nShell,1\nEsso,2\nTotal,3\n", "x")
    assert values(run("shop,x\nShell,1\nEsso,2\nTotal,4\n", "x", "--json")) == [4, 2, 1]


def test_totals_may_have_no_name_or_notes_below(run):
    shops = "shop,x,y\nShell,1,1\nEsso,2,1\nAral,4,1\n"
    assert "Left out the totals on line 5" in run(shops + ",7,\n", "x")
    assert values(run(shops + ",7,1\n", "x", "--json")) == [7, 4, 2, 1]
    said, printed = run(shops + "Total,7,3\n\nExported today\n", "x", "--json").splitlines()
    assert (said, values(printed)) == ("Left out the totals on line 5.", [4, 2, 1, None])


def test_a_member_is_found_in_a_list_with_commas(run):
    printed = run(sheet(["Bar, Pool", "whirlpool", "pool", "pool;gym", ""]), "FO('pool' in x)", "--json")
    assert [item["row"]["id"] for item in json.loads(printed) if item["layer"] == 1] == ["r0", "r2", "r3"]


def test_limit_and_score(run):
    printed = run("id,x,Score\na,1,2\nb,1,\nc,1,3\nd,0,9\n", "x", "--json", "--limit", "3")
    assert [(item["layer"], item["row"]["id"]) for item in json.loads(printed)] == [(1, "c"), (1, "a"), (1, "b")]
    assert run("id,x\n", "NCO(x, FO(id == 'a'))", "--json") == "[]\n"


def test_cells_cannot_steer_the_terminal(run):
    assert "\x1b" not in run("id,x\x1b[2J\n\x1b[31ma,1\n", "FO(id == 'b\\u001b')")


def test_files_that_cannot_be_read(run, monkeypatch):
    assert "save the sheet as CSV" in run(b"PK\x03\x04...", "x")
    monkeypatch.setattr(typed_csv, "MAX_BYTES", len(CYCLE))
    assert run(CYCLE, "score").startswith("layer")
    assert "over the limit" in run(CYCLE + "\n", "score")


def test_a_diagram_shows_what_a_cycle_overrules(run):
    printed = run(CYCLE, "LSPO(AO(minutes, 8), score)", "--diagram", "mermaid")
    assert printed.split("\n  ")[1:] == ['n0["c"]', 'n1["a"]', 'n2["b"]', "n0 --- n1", "n1 --- n2", "n2 -.-> n0\n"]


def test_a_diagram_groups_equal_rows_and_has_a_limit(run):
    assert 'n0["r0<br>r1<br>r2<br>r3<br>r4<br>and 4 more"]' in run(sheet([1] * 9), "x", "--diagram", "mermaid")
    rows = sheet(range(MAX_BOXES + 1))
    assert "the limit is 200" in run(rows, "x", "--diagram", "mermaid")
    assert run(rows, "x", "--diagram", "mermaid", "--limit", str(MAX_BOXES)).count("---") == MAX_BOXES - 1


HOSTILE = 'id,x\n"a""]; b [label=""<i>&lt;\\",1\nplain,2\n'


def test_names_stay_text_in_mermaid(run):
    assert 'n1["a#34;#93;#59; b #91;label#61;#34;#60;i#62;#38;lt#59;#92;"]' in run(HOSTILE, "x", "--diagram", "mermaid")


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_the_diagram_with_names_as_text(run):
    source = run(HOSTILE, "x", "--diagram", "graphviz")
    drawn = json.loads(subprocess.run(["dot", "-Tjson"], input=source.encode(), capture_output=True, check=True).stdout)
    texts = [step["text"] for box in drawn["objects"] for step in box.get("_ldraw_", []) if "text" in step]
    assert (texts, len(drawn["edges"])) == (["plain", 'a"]; b [label="<i>&lt;\\'], 1)
