"""Every example in docs/orders.md does what the guide says."""

import doctest
import json
import re
import shlex
from itertools import groupby
from pathlib import Path

import pytest

PATH = Path(__file__).parents[2] / "docs" / "orders.md"
GUIDE = PATH.read_text(encoding="utf-8")
HOLIDAYS = re.findall(r"```csv\n(.*?)```", GUIDE, re.DOTALL)[0]
COMMANDS = re.findall(r"```console\n\$ likelier order holidays.csv ([^\n]*)\n(.*?)```", GUIDE, re.DOTALL)
TABLED = re.findall(r"\| `([^`]+)` \|[^|]+\| ((?:Alps|Crete|Devon|Lisbon|Malta)[\w ,>]+) \|$", GUIDE, re.MULTILINE)


def test_no_example_is_overlooked():
    assert len(COMMANDS) == GUIDE.count("```console")
    assert len(TABLED) == len(re.findall(r"^\|.*(?:Alps|Crete|Devon|Lisbon|Malta) \|$", GUIDE, re.MULTILINE)) > 20


@pytest.mark.parametrize(("arguments", "printed"), COMMANDS, ids=[arguments for arguments, _ in COMMANDS])
def test_commands(run, arguments, printed):
    assert run(HOLIDAYS, *shlex.split(arguments)) == printed


@pytest.mark.parametrize(("expression", "layers"), TABLED, ids=[expression for expression, _ in TABLED])
def test_expressions(run, expression, layers):
    found = groupby(json.loads(run(HOLIDAYS, expression, "--json")), lambda item: item["layer"])
    assert " > ".join(", ".join(item["row"]["id"] for item in layer) for _, layer in found) == layers


def test_python():
    failed, attempted = doctest.testfile(str(PATH), module_relative=False, encoding="utf-8")
    assert (failed, attempted) == (0, GUIDE.count("\n>>> "))
