"""What commands print. Text from pages and files goes through here, so that it cannot steer the terminal."""

import json
import re
import sys
from collections.abc import Iterable, Sequence

import click

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


def plain(text: object) -> str:
    """One line of text with no control characters."""
    return _CONTROLS.sub(" ", str(text))


def say(*lines: object, err: bool = False) -> None:
    for line in lines:
        click.echo(plain(line), err=err)


def say_json(value: object) -> None:
    click.echo(json.dumps(value, allow_nan=False))


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns. Cells are never cut, so that addresses can be copied."""
    cells = [list(header), *(["" if cell is None else plain(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    click.echo("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells))


def say_json_list(values: Iterable[object]) -> None:
    """A JSON list that need not fit in memory."""
    sys.stdout.write("[")
    for number, value in enumerate(values):
        sys.stdout.write((",\n" if number else "") + json.dumps(value, allow_nan=False))
    click.echo("]")
