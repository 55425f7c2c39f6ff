"""The layout of saved tables."""

import pytest

from likelier.common.csv_reader import MAX_CELL, MAX_CELLS, MAX_COLUMNS, decode, read_table
from likelier.common.errors import BadInput, TooLarge

CLEAN = "name,price,note\nCafé,5,good\nInn,7,\n"


def content(text, header_has=()):
    sheet = read_table(text, header_has)
    return [sheet.columns, *(row.cells for row in sheet.rows)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    text = CLEAN + "Crème brûlée,9,“très bon” – 9 €\n"
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", ",\n", "\n\n", "\n,,\n  \n")),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Places to stay\n\n" + CLEAN,
        "Places to stay,,\n,,\n" + CLEAN,
        "Places, and prices\n" + CLEAN.replace(",", ";"),
        "# Exported: 2025-01-31\n# Source: a, b\n" + CLEAN,
        "Exported,2025-01-31\n" + CLEAN,
        "Details,Values,\n" + CLEAN,
        "```csv\n" + CLEAN + "```\n",
        ',"name","price","note"\n,"Café",5," good "\n,Inn,7',
    ],
)
def test_every_layout_gives_the_same_table(text):
    assert content(text) == [["name", "price", "note"], ["Café", "5", "good"], ["Inn", "7", ""]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tags\na|b\nc|d\n", [["tags"], ["a|b"], ["c|d"]]),
        ("price\n1,5\n2,5\n", [["price"], ["1,5"], ["2,5"]]),
        ("a;b, c\n1;2,5\n", [["a", "b, c"], ["1", "2,5"]]),
        ("a,b\nx;y;z,p|q|r\n", [["a", "b"], ["x;y;z", "p|q|r"]]),
        (",a,a\n0,1,2\n", [["column 1", "a", "a 3"], ["0", "1", "2"]]),
        (
            ",size,colour\nhat,big,red\ncap,small,blue\n",
            [["column 1", "size", "colour"], ["hat", "big", "red"], ["cap", "small", "blue"]],
        ),
        ("Report,,\nland,2023,2024\nPeru,1,2\n", [["land", "2023", "2024"], ["Peru", "1", "2"]]),
        ("a,b\n", [["a", "b"]]),
    ],
)
def test_values_are_not_taken_for_layout(text, expected):
    assert content(text) == expected


def test_known_names_find_the_header():
    assert content("My links\nURL\nhttp://a.test/x,y\n", ["url"]) == [["URL"], ["http://a.test/x,y"]]


def test_rows_know_their_lines():
    rows = read_table('sep=,\nTitle\na,b\n"two\nlines",1\n\nx,2\n').rows
    assert [(row.line, row.cells[0]) for row in rows] == [(4, "two\nlines"), (7, "x")]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("\n,,\n", "no table"),
        ('a,b\n1,2\n"open,3\n4,5\n', "line 3 opens a quote"),
        ("a,b\n1,2,3\n4,5,6\n", "line 2 has more cells than the 2"),
        ("a,b\n1,2\nCork, Ireland,3\n4,5\n", "line 3 has more cells than the 2"),
        ("name,town\nAnn,Cork, Ireland\nBo,Oslo\nCy,Rome\n", "line 2 has more cells than the 2"),
    ],
)
def test_a_broken_table_names_its_line(text, said):
    with pytest.raises(BadInput, match=said):
        read_table(text)


def test_limits():
    assert len(read_table("a,b\n1," + "x" * MAX_CELL).rows) == 1
    with pytest.raises(TooLarge, match="line 2"):
        read_table("a,b\n1," + "x" * (MAX_CELL + 1))
    assert len(read_table(",".join("a" * MAX_COLUMNS)).columns) == MAX_COLUMNS
    with pytest.raises(TooLarge, match="2,000"):
        read_table(",".join("a" * (MAX_COLUMNS + 1)))


def test_short_rows_under_a_wide_header_are_refused_before_they_are_padded():
    with pytest.raises(TooLarge, match="cells"):
        read_table(",".join(f"c{n}" for n in range(MAX_COLUMNS)) + "\n1,2" * (MAX_CELLS // MAX_COLUMNS + 1))
