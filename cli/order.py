"""`likelier order`: Order-Based Retrieval on any CSV file."""

from typing import BinaryIO

import click

from .output import json_option, plain, say, say_json, say_table


@click.command()
@click.argument("file", type=click.File("rb"))
@click.argument("expression", metavar="EXPR")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Give only the first N rows.")
@click.option("--diagram", type=click.Choice(["graphviz", "mermaid"]), help="Print a Hasse diagram of the rows.")
@json_option
def order(file: BinaryIO, expression: str, limit: int | None, diagram: str | None, as_json: bool) -> None:
    """Order the rows of any CSV file by your preferences.

    No row is filtered out: the best come first, in layers.

    \b
    likelier order holidays.csv 'LSPO(FO(price < 900), AO(days, 9))'
    """
    from ..service.order_csv import OrderedFile

    if diagram and as_json:
        raise click.UsageError("Give --diagram or --json, not both")
    ordered = OrderedFile(file, expression, limit)
    if totals := ordered.csv.totals:
        say(f"Left out the totals on line {totals.line}.", err=True)
    if as_json:
        say_json([{"layer": layer, "row": row} for layer, row in zip(ordered.layers, ordered.records(), strict=True)])
    elif diagram:
        drawing = ordered.diagram()
        say(*(drawing.graphviz() if diagram == "graphviz" else drawing.mermaid()).split("\n"))
    else:
        misses = list(map("; ".join, ordered.misses()))
        header = ["layer", *map(plain, ordered.csv.columns), "misses" if any(misses) else ""]
        lines = zip(ordered.layers, ordered.cells(), misses, strict=True)
        say_table(header, ([layer, *cells, missed] for layer, cells, missed in lines))
