"""The profiling stage: keeps the predetermined-URL table stocked, and offers its pages to a profile."""

from itertools import islice

import numpy as np

from ...common.records import LIKE
from ...profile import onboarding
from ...recommender.index.block import Block
from ...recommender.index.snapshot import Snapshot
from ...recommender.preferences.mutes import drop_muted
from ...recommender.rerank.near_duplicates import Stories
from ...recommender.scoring.scorers import blend
from ...recommender.scoring.spaces import TermSpace
from ...recommender.topk import best, spread
from ...store import page_queries, predetermined
from ..context import Context
from ..profiles import Profile
from ..results import Item, Result
from .request import Request

_SAMPLE = 2000
_MOST_ORDERED = 200


def offer(context: Context, profile: Profile, request: Request, limit: int, likes_needed: int) -> Result:
    stage = _Stage(context, profile, request)
    rows = stage.offers()
    pages = page_queries.by_id(context.db, stage.snapshot.ids[rows[:limit]].tolist())
    return Result(False, [Item(page, 0.0, 1) for page in pages.values()], likes_needed, stage.muted)


class _Stage:
    def __init__(self, context: Context, profile: Profile, request: Request) -> None:
        self._db, self._profile = context.db, profile
        self.snapshot = snapshot = request.snapshot() or context.index.snapshot(request.ratings.ids)
        self._space = snapshot.derived(TermSpace)
        self._ratings = request.ratings.within(snapshot)
        answered = snapshot.mask_of(np.concatenate([request.ratings.ids, request.hidden]))
        self._answered = np.flatnonzero(answered)
        self._open = snapshot.recommendable_to(context.account) & ~answered
        self.muted = drop_muted(context.db, snapshot, request.mutes, self._open)

    def offers(self) -> list[int]:
        """The owner's pages while any are left; then follow-ups to likes, ahead of pages that span the rest."""
        if not self._open.any():
            return []
        promise = self._promise()
        if named := self._still_open(predetermined.named(self._db)):
            self._record([], [])
            if promise is not None:
                return [named[place] for place in best(promise[named], len(named))]
            return self._most_telling(named[:_MOST_ORDERED]) + named[_MOST_ORDERED:]

        size = onboarding.picks_for(self.snapshot.size)
        follow_ups = [] if promise is None else self._follow_ups(promise, min(onboarding.FOLLOW_UPS, size))
        held = self._still_open(predetermined.picks(self._db, self._profile.id))
        others = [row for row in held if row not in follow_ups]
        starting = not predetermined.is_profiling(self._db, self._profile.id)
        if len(follow_ups) + len(others) < (size if starting else max(1, size // 6)):
            others += self._spanning(size - len(follow_ups) - len(others), follow_ups + others)
        rows = (follow_ups + self._most_telling(others))[:size]
        self._record([row for row in rows if row not in held], [row for row in held if row not in rows])
        return rows

    def _still_open(self, ids: list[int]) -> list[int]:
        return np.flatnonzero(self.snapshot.mask_of(ids) & self._open).tolist()

    def _promise(self) -> np.ndarray | None:
        """A score for every page from the likes and the phrase so far; None while there are neither."""
        phrase = self._profile.settings().phrase
        if not phrase and not (self._ratings.stars >= LIKE).any():
            return None
        scores = blend(self.snapshot, self._ratings).scores
        if phrase:
            from ...content.text import extract_features

            typed = self._space.vectors_of(Block.of_text(extract_features(phrase, "")))
            matches = self._space.scan(*typed.summed(np.ones(1)))
            scores = scores + matches * (max(np.abs(scores[self._open]).max(), 0.01) / max(matches.max(), 0.01))
        return scores

    def _follow_ups(self, promise: np.ndarray, count: int) -> list[int]:
        among, stories = np.flatnonzero(self._open), Stories(self.snapshot, self._answered)
        return list(islice(filter(stories.admit, among[best(promise[among], 5 * count)].tolist()), count))

    def _spanning(self, count: int, taken: list[int]) -> list[int]:
        among = np.setdiff1d(np.flatnonzero(self._open), taken)
        lengths = self.snapshot.column("length")[among]
        if len(among) > 4 * count:  # A page of a line or two is hard to judge, and teaches little.
            among = among[lengths >= min(np.quantile(lengths, 0.25), 100)]
        among = spread(among, _SAMPLE)
        asked = self._points([*self._answered[-_MOST_ORDERED:], *taken])
        return among[onboarding.spanning(self._points(among), asked, count)].tolist()

    def _most_telling(self, rows: list[int]) -> list[int]:
        asked = self._points(self._answered[-_MOST_ORDERED:])
        return [rows[at] for at in onboarding.most_telling(self._points(rows), asked, self.snapshot.derived(_sample))]

    def _points(self, rows: np.ndarray | list[int]) -> np.ndarray:
        return self._space.vectors(np.asarray(rows, np.intp)).points()

    def _record(self, added: list[int], dropped: list[int]) -> None:
        db, ids = self._db, self.snapshot.ids
        if added or dropped or not predetermined.is_profiling(db, self._profile.id):
            with db.write(durable=False):
                predetermined.add_picks(db, self._profile.id, ids[added].tolist())
                predetermined.drop_picks(db, self._profile.id, ids[dropped].tolist())
                predetermined.set_profiling(db, self._profile.id, True)
                self._profile.end_profiling_if_ready()


def _sample(snapshot: Snapshot) -> np.ndarray:
    return snapshot.derived(TermSpace).vectors(spread(np.flatnonzero(snapshot.recommendable), _SAMPLE)).points()
