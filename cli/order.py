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
    from ..recommender.orders import describe, parse, rank, unmet
    from ..recommender.orders.diagram import hasse
    from ..service.catalogue import Catalogue

    if diagram and as_json:
        raise click.UsageError("Give --diagram or --json, not both")
    preference, catalogue = parse(expression), Catalogue.read(file)
    ranking = rank(preference, catalogue.table, limit)
    rows, layers = ranking.rows.tolist(), ranking.layers.tolist()
    if catalogue.totals:
        say(f"Left out the totals on line {catalogue.totals.line}.", err=True)
    if as_json:
        say_json([{"layer": layer, "row": row} for layer, row in zip(layers, catalogue.records(rows), strict=True)])
    elif diagram:
        names = [plain(catalogue.rows[row].cells[catalogue.id]) for row in rows]
        drawing = hasse(preference, catalogue.table, ranking, names)
        say(*(drawing.graphviz() if diagram == "graphviz" else drawing.mermaid()).split("\n"))
    else:
        misses = ["; ".join(map(describe, wishes)) for wishes in unmet(preference, catalogue.table, rows)]
        header = ["layer", *map(plain, catalogue.columns), "misses" if any(misses) else ""]
        lines = zip(layers, rows, misses, strict=True)
        say_table(header, ([layer, *catalogue.rows[row].cells, missed] for layer, row, missed in lines))
