"""From scores to a list. Every list leaves through the order algebra."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np

from .orders import SO, Order, Table, rank
from .rerank.diversity import Place
from .rerank.near_duplicates import Stories

BY_SCORE = SO("score")


def exact(order: Order, table: Table, candidates: np.ndarray, wanted: int) -> Iterator[Place]:
    """The candidates in order. The first `wanted` are worked out at once, and more only if they are read."""
    done = 0
    while True:
        rows, layers = rank(order, table, wanted, candidates)
        yield from zip(rows[done:].tolist(), layers[done:].tolist(), strict=True)
        if len(rows) < wanted:
            return
        done, wanted = wanted, 2 * wanted + 20


def renumbered(places: Iterable[Place]) -> Iterator[Place]:
    """Layers counted from 1 again, since leaving out a copy of a story may have emptied one."""
    for layer, (_, members) in enumerate(groupby(places, key=itemgetter(1)), 1):
        yield from ((row, layer) for row, _ in members)


def one_per_story(places: Iterable[Place], stories: Stories) -> Iterator[Place]:
    return (place for place in places if stories.admit(place[0]))
