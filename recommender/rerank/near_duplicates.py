"""Near-copies, told by their MinHash sketches."""

import numpy as np

from ...common.features import SKETCH
from ..index.snapshot import Snapshot

SAME_STORY = 0.6
"""The estimated share of word shingles from which two pages are one story."""


class NearDuplicateFilter:
    """The stories that a reader has had, starting with those of some rows."""

    def __init__(self, snapshot: Snapshot, known: np.ndarray) -> None:
        self._snapshot = snapshot
        [sketches] = snapshot.gather(np.sort(known), "sketch")
        self._count = len(known)
        self._sketches = np.ascontiguousarray(sketches.T)

    def admit(self, row: int) -> bool:
        """Whether the row tells a new story, which is known from then on."""
        sketch = self._snapshot.value(row, "sketch")
        if not sketch.any():
            return True
        equal = self._sketches[:, : self._count] == sketch[:, None]
        if equal.view(np.uint8).sum(axis=0, dtype=np.uint8).max(initial=0) >= SAME_STORY * SKETCH:
            return False
        if self._count == self._sketches.shape[1]:
            self._sketches = np.hstack([self._sketches, np.empty((SKETCH, 64 + self._count // 4), np.uint8)])
        self._sketches[:, self._count] = sketch
        self._count += 1
        return True
