"""Each page's hubness: its mean squared cosine to the library's pages, where 1 is usual.

A hub is somewhat like everything, and so turns up in every list. The measure comes from the principal axes
of a sample. The sample is a function of the library's content that seldom changes, so each block keeps its figures.
"""

from functools import lru_cache

import numpy as np

from ...common.features import WIDTH
from ..index.block import Block
from ..index.snapshot import Snapshot
from ..topk import spread

_FEWEST = 10
_SAMPLE = 2048
_AXES = 32


def hubness(snapshot: Snapshot) -> np.ndarray:
    rows = np.flatnonzero(snapshot.recommendable)
    if len(rows) > _SAMPLE:  # The latest pages are left out until they are an eighth of the library.
        coarseness = len(rows).bit_length() - 4
        rows = rows[: len(rows) >> coarseness << coarseness]
    [sample] = snapshot.gather(spread(rows, _SAMPLE), "embedding")
    sample = sample[sample.any(axis=1)]
    if len(sample) < _FEWEST:
        return np.ones(len(snapshot), np.float32)
    return snapshot.scan(_axes_of(sample.tobytes()).hubness)


class _Axes:
    def __init__(self, sample: np.ndarray) -> None:
        self._mean = np.rint(sample.mean(axis=0)).astype(np.float32)
        centred = sample - self._mean
        centred /= np.linalg.norm(centred, axis=1, keepdims=True).clip(min=1)
        spreads, axes = np.linalg.eigh(centred.T @ centred)
        axes = axes[:, -_AXES:] * np.sqrt(spreads[-_AXES:].clip(min=0))
        # Whole numbers, so that the products are exact and do not depend on how pages fall into blocks.
        self._axes = np.column_stack([np.rint(axes * (500 / (np.abs(axes).max() or 1))), self._mean]).astype(np.float32)
        self._usual = float(np.square(centred @ self._axes[:, :-1]).sum(axis=1).mean())

    def hubness(self, block: Block) -> np.ndarray:
        kept = block.kept.get("crowds")
        if kept is None or kept[0] is not self:
            kept = block.kept["crowds"] = self, self._measure(block)
        return kept[1]

    def _measure(self, block: Block) -> np.ndarray:
        products = block.embedding.astype(np.float32) @ self._axes
        lengths = block.embedding_squares - 2 * products[:, -1] + self._mean @ self._mean
        along = np.square(products[:, :-1] - self._mean @ self._axes[:, :-1]).sum(axis=1)
        known = (block.embedding_squares > 0) & (lengths * self._usual > 0)
        return np.divide(along, lengths * self._usual, out=np.ones_like(along), where=known)


@lru_cache(maxsize=1)
def _axes_of(sample: bytes) -> _Axes:
    return _Axes(np.frombuffer(sample, np.int8).reshape(-1, WIDTH))
