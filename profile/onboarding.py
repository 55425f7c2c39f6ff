"""The profiling stage: which pages to ask a newcomer about, and in what order. Pages are unit vectors here."""

import numpy as np

MOST_PICKS = 24
FOLLOW_UPS = 4
"""How many pages near a like or a typed phrase are offered ahead of the rest."""


def picks_for(library_size: int) -> int:
    """A few dozen at most, and never most of a small library; but three where it can spare them, and always one."""
    return min(MOST_PICKS, max(library_size // 3, min(3, (library_size - 1) // 2), 1))


def spanning(pages: np.ndarray, asked: np.ndarray, count: int) -> list[int]:
    """The most typical page of each of `count` topics, other than those of the pages already asked about."""
    if len(pages) <= count:
        return list(range(len(pages)))
    from sklearn.cluster import KMeans

    topics = min(count + min(len(asked), 3 * count), len(np.unique(pages, axis=0)))
    clusters = KMeans(topics, max_iter=20, random_state=0)
    labels = clusters.fit_predict(pages)
    closeness = np.einsum("ij,ij->i", pages, clusters.cluster_centers_[labels])
    members = [np.flatnonzero(labels == topic) for topic in np.unique(labels)]
    typical = [int(some[closeness[some].argmax()]) for some in members]
    return [typical[place] for place in most_telling(pages[typical], asked, pages)[:count]]


def most_telling(offers: np.ndarray, asked: np.ndarray, library: np.ndarray) -> list[int]:
    """The offers in the order that teaches most: each speaks for the most pages that no earlier answer speaks for."""
    reach = (offers @ library.T).clip(min=0)
    covered = (asked @ library.T).max(axis=0, initial=0)
    left, order = list(range(len(offers))), []
    while left:
        order.append(left.pop(int((reach[left] - covered).clip(min=0).sum(axis=1).argmax())))
        covered = np.maximum(covered, reach[order[-1]])
    return order
