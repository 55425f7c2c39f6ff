"""Two ways to take a few from many, each the same every time."""

import numpy as np


def best(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest values, highest first; of equal ones, the earliest."""
    if len(values) > 4 * count:
        # The count-th highest of a part is a floor for the whole, and spares a partition of everything.
        part = values[:: max(1, int((len(values) / count) ** 0.5))]
        floor = np.partition(part, -count)[-count]
        places = np.flatnonzero(values > floor)
        if len(places) < count:
            places = np.concatenate([places, np.flatnonzero(values == floor)[:count]])
        return places[np.argsort(-values[places], kind="stable")[:count]]
    return np.argsort(-values, kind="stable")[:count]


def spread(items: np.ndarray, count: int) -> np.ndarray:
    """At most `count` items, evenly spaced."""
    return items if len(items) <= count else items[np.linspace(0, len(items) - 1, count).astype(int)]
