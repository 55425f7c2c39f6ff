"""The profiling stage: which pages to ask a newcomer about, and in what order."""

from importlib import import_module
from itertools import chain, islice, zip_longest

import numpy as np

from ..common.dates import DAY
from ..store.database import Database
from .index.snapshot import Snapshot
from .pipeline import Query
from .preferences.mutes import drop_muted
from .rerank.near_duplicates import NearDuplicateFilter
from .scoring.scorers import blend
from .scoring.spaces import TermSpace
from .subjects import match_subject, subjects_in
from .topk import best, spread

MOST_PICKS = 24
FOLLOW_UPS = 4
"""How many pages near the likes, and near each subject of a typed phrase, are offered ahead of the rest."""

_SAMPLE = 2000
_MOST_ORDERED = 200


class Onboarding:
    """The offers for one profile. Its methods take and give page ids, and work on rows in between."""

    def __init__(self, db: Database, snapshot: Snapshot, query: Query, phrase: str) -> None:
        self._snapshot = snapshot
        self._space = snapshot.derived(TermSpace)
        self._feedback = query.feedback.within(snapshot)
        answered = snapshot.mask_of(np.concatenate([query.feedback.ratings.ids, query.excluded]))
        self._answered = np.flatnonzero(answered)
        self._open = snapshot.recommendable_to(query.account) & ~answered
        self.muted = drop_muted(db, snapshot, query.mutes, self._open)
        left_unrated = snapshot.mask_of(self._feedback.ids[self._feedback.days < query.now // DAY])
        if (self._open & ~left_unrated).any():  # Those of earlier days make way while there are others.
            self._open &= ~left_unrated
        visible = snapshot.recommendable_to(query.account)
        self._subjects = {subject: match_subject(snapshot, subject) for subject in subjects_in(phrase)}
        self.missing = [subject for subject, scores in self._subjects.items() if not scores[visible].any()]

    def from_named(self, named: list[int]) -> list[int]:
        """Those of the owner's pages that are still to be rated, in the order to ask."""
        rows = self._still_open(named)
        first = self._follow_ups(np.array(rows, np.intp), _MOST_ORDERED) if rows else []
        rows = [row for row in rows if row not in first]
        return self._ids(first + self._by_coverage(rows[:_MOST_ORDERED]) + rows[_MOST_ORDERED:])

    def pick(self, earlier: list[int], starting: bool) -> list[int]:
        """Follow-ups to likes, ahead of pages that span the rest. `earlier` picks are kept until they run low."""
        if not self._open.any():
            return []
        size = _picks_for(self._snapshot.size)
        follow_ups = self._follow_ups(np.flatnonzero(self._open), FOLLOW_UPS)[:size]
        others = [row for row in self._still_open(earlier) if row not in follow_ups]
        if len(follow_ups) + len(others) < (size if starting else max(1, size // 6)):
            others += self._spanning(size - len(follow_ups) - len(others), follow_ups + others)
        return self._ids((follow_ups + self._by_coverage(others))[:size])

    def _ids(self, rows: list[int]) -> list[int]:
        return self._snapshot.ids[rows].tolist()

    def _still_open(self, ids: list[int]) -> list[int]:
        return np.flatnonzero(self._snapshot.mask_of(ids) & self._open).tolist()

    def _follow_ups(self, among: np.ndarray, each: int) -> list[int]:
        """The best rows for each subject that the library has, and for the likes so far, taking turns."""
        learnt = blend(self._snapshot, self._feedback).at(among)
        learnt = learnt / max(np.abs(learnt).max(), 0.01)
        queues = []
        for scores in self._subjects.values():
            matches = np.flatnonzero(scores[among])
            values = scores[among[matches]] / (scores.max(initial=0) or 1) + learnt[matches]
            queues.append(among[matches[best(values, 5 * each)]])
        if (self._feedback.strengths > 0).any():
            queues.append(among[best(learnt, 5 * each)])
        duplicates, taken = NearDuplicateFilter(self._snapshot, self._answered), set[int]()

        def is_new(row: int) -> bool:
            new = row not in taken and duplicates.admit(row)
            taken.add(row)
            return new

        turns = zip_longest(*(islice(filter(is_new, queue.tolist()), each) for queue in queues))
        return [row for row in chain.from_iterable(turns) if row is not None]

    def _spanning(self, count: int, taken: list[int]) -> list[int]:
        among = np.setdiff1d(np.flatnonzero(self._open), taken)
        lengths = self._snapshot.column("length")[among]
        if len(among) > 4 * count:  # A page of a line or two is hard to judge, and teaches little.
            among = among[lengths >= min(np.quantile(lengths, 0.25), 100)]
        among = spread(among, _SAMPLE)
        asked = self._points([*self._answered[-_MOST_ORDERED:], *taken])
        return among[_medoids(self._points(among), asked, count)].tolist()

    def _by_coverage(self, rows: list[int]) -> list[int]:
        if not rows:
            return []
        asked = self._points(self._answered[-_MOST_ORDERED:])
        return [rows[at] for at in _greedy_coverage(self._points(rows), asked, self._snapshot.derived(_sample))]

    def _points(self, rows: np.ndarray | list[int]) -> np.ndarray:
        return self._space.vectors(np.asarray(rows, np.intp)).points()


def warm_up() -> None:
    """Import scikit-learn, which takes a second."""
    import_module("sklearn.cluster")


def _sample(snapshot: Snapshot) -> np.ndarray:
    return snapshot.derived(TermSpace).vectors(spread(np.flatnonzero(snapshot.recommendable), _SAMPLE)).points()


def _picks_for(library_size: int) -> int:
    """A few dozen at most, and never most of a small library; but three where it can spare them, and always one."""
    return min(MOST_PICKS, max(library_size // 3, min(3, (library_size - 1) // 2), 1))


def _medoids(pages: np.ndarray, asked: np.ndarray, count: int) -> list[int]:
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
    return [typical[place] for place in _greedy_coverage(pages[typical], asked, pages)[:count]]


def _greedy_coverage(offers: np.ndarray, asked: np.ndarray, library: np.ndarray) -> list[int]:
    """The offers in the order that teaches most: each speaks for the most pages that no earlier answer speaks for."""
    reach = (offers @ library.T).clip(min=0)
    covered = (asked @ library.T).max(axis=0, initial=0)
    left, order = list(range(len(offers))), []
    while left:
        order.append(left.pop(int((reach[left] - covered).clip(min=0).sum(axis=1).argmax())))
        covered = np.maximum(covered, reach[order[-1]])
    return order
