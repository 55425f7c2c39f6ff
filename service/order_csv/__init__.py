"""A CSV file in the order that an expression gives, ready to print."""

from typing import BinaryIO

from ...recommender.orders import describe, parse, rank, unmet
from ...recommender.orders.diagram import Diagram, hasse
from .typed_csv import TypedCsv


class OrderedFile:
    """The first `limit` rows of a file, or all of them. Every list runs from the best row down."""

    def __init__(self, file: BinaryIO, expression: str, limit: int | None = None) -> None:
        self._order = parse(expression)
        self.csv = TypedCsv.read(file)
        self._ranking = rank(self._order, self.csv.table, limit)
        self._rows: list[int] = self._ranking.rows.tolist()
        self.layers: list[int] = self._ranking.layers.tolist()

    def cells(self) -> list[list[str]]:
        return [self.csv.rows[row].cells for row in self._rows]

    def records(self) -> list[dict[str, object]]:
        return self.csv.records(self._rows)

    def misses(self) -> list[list[str]]:
        return [list(map(describe, wishes)) for wishes in unmet(self._order, self.csv.table, self._rows)]

    def diagram(self) -> Diagram:
        names = [" ".join(cells[self.csv.id].split()) for cells in self.cells()]
        return hasse(self._order, self.csv.table, self._ranking, names)
