"""A small order as its pairs, and as a Hasse diagram in Graphviz or Mermaid text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...common.errors import TooLarge
from .engine.compiler import compile_order
from .engine.ranking import Ranking
from .syntax.tree import Order
from .tables.table import Table

MAX_PAIRED_ROWS = 2000
MAX_BOXES = 200
_NAMES_IN_A_BOX = 6


def pairs(order: Order, table: Table) -> list[tuple[int, int]]:
    """Every (lower, higher) pair of rows, exactly as the paper defines the operators."""
    _check_size(table.size)
    relation = compile_order(order, table)
    return [(low, high) for low, high in np.argwhere(relation.compare(relation)[0]).tolist()] if table.size else []


def _check_size(rows: int) -> None:
    if rows > MAX_PAIRED_ROWS:
        raise TooLarge(f"{rows:,} rows are too many to pair or draw: the limit is {MAX_PAIRED_ROWS:,}")


@dataclass(frozen=True)
class Diagram:
    """Boxes of rows that the order cannot tell apart, and lines from a higher box to a lower one.

    A line is left out when a path through the layers between says the same. In a cycle some lines must go against
    the layers, and those are dashed.
    """

    boxes: list[list[str]]
    layers: list[int]
    lines: list[tuple[int, int]]

    def graphviz(self) -> str:
        def quoted(names: list[str]) -> str:
            return "\\n".join(name.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for name in names)

        text = [f'n{box} [label="{quoted(names)}"];' for box, names in enumerate(self.boxes)]
        for layer in sorted(set(self.layers)):
            level = " ".join(f"n{box};" for box, its in enumerate(self.layers) if its == layer)
            text.append(f"{{ rank=same; {level} }}")
        for high, low in self.lines:
            style = "" if self._descends(high, low) else " [style=dashed, dir=forward, constraint=false]"
            text.append(f"n{high} -> n{low}{style};")
        return "\n  ".join(["digraph order {", "node [shape=box];", "edge [dir=none];", *text]) + "\n}"

    def mermaid(self) -> str:
        def quoted(name: str) -> str:
            return "".join(c if c.isalnum() or c in " .,-/" else f"#{ord(c)};" for c in name) or " "

        text = [f'n{box}["{"<br>".join(map(quoted, names))}"]' for box, names in enumerate(self.boxes)]
        text += [f"n{high} {'---' if self._descends(high, low) else '-.->'} n{low}" for high, low in self.lines]
        return "\n  ".join(["flowchart TD", *text])

    def _descends(self, high: int, low: int) -> bool:
        return self.layers[high] < self.layers[low]


def hasse(order: Order, table: Table, ranking: Ranking, names: Sequence[str]) -> Diagram:
    """The diagram of the ranked rows, each called by its entry in `names`."""
    _check_size(len(names))
    if not names:
        return Diagram([], [], [])
    relation = compile_order(order, table).take(ranking.rows)
    lower, higher = relation.compare(relation)
    groups: dict[tuple[int, bytes, bytes], list[int]] = {}
    for row, layer in enumerate(ranking.layers.tolist()):
        groups.setdefault((layer, lower[row].tobytes(), higher[row].tobytes()), []).append(row)
    if len(groups) > MAX_BOXES:
        raise TooLarge(f"the diagram would have {len(groups):,} boxes, and the limit is {MAX_BOXES}: draw fewer rows")
    leaders = [rows[0] for rows in groups.values()]
    above, layers = higher[np.ix_(leaders, leaders)], ranking.layers[leaders]
    descents = above & (layers[:, None] < layers)
    lines = [(high, low) for high, low in np.argwhere(above & ~(descents @ descents)).tolist()]
    return Diagram([_box([names[row] for row in rows]) for rows in groups.values()], layers.tolist(), lines)


def _box(names: list[str]) -> list[str]:
    shown = _NAMES_IN_A_BOX - 1
    return names if len(names) <= _NAMES_IN_A_BOX else [*names[:shown], f"and {len(names) - shown:,} more"]
