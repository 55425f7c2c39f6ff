"""Which of an order's wishes each page misses."""

import numpy as np

from ..orders import AO, BASE, FO, Combination, Order, Table, attr, unmet

ABOUT = 0.25
"""A reading time is about N minutes when it is within this share of N, or within a minute."""


def misses(order: Order, table: Table, rows: np.ndarray) -> list[list[Order]]:
    """As `orders.unmet`, and a page far from an ideal reading time misses that wish too."""
    stands_for: dict[Order, Order] = {}

    def with_ranges(part: Order) -> Order:
        match part:
            case Combination():
                return type(part)(*map(with_ranges, part.parts))
            case AO(BASE("minutes", ()), int(ideal) | float(ideal)):
                slack = max(ABOUT * ideal, 1)
                near = FO((attr("minutes") >= ideal - slack) & (attr("minutes") <= ideal + slack))
                stands_for[near] = part
                return near
            case _:
                return part

    return [[stands_for.get(wish, wish) for wish in missed] for missed in unmet(with_ranges(order), table, rows)]
