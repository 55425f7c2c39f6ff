"""The sentence encoder's vectors. Only a few thousand pages have one, so they are kept apart from the blocks."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...store import sentence_vectors
from ...store.database import Database

_FEWEST = 20
"""With fewer, their mean says too little to centre them on."""


@dataclass(frozen=True)
class Sentences:
    """Unit vectors from which their mean was taken. A last row of zeros stands for any page that has none."""

    version: tuple[int, int]
    ids: np.ndarray
    vectors: np.ndarray

    @classmethod
    def read(cls, db: Database, previous: Self | None) -> Self:
        version = sentence_vectors.version(db)
        if previous and previous.version == version:
            return previous
        stored = sentence_vectors.all_of(db)
        if len(stored) < _FEWEST:
            return cls(version, np.empty(0, np.int64), np.empty((1, 0), np.float32))
        vectors = np.frombuffer(b"".join(stored.values()), np.int8).reshape(len(stored), -1).astype(np.float32)
        vectors -= vectors.mean(axis=0)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1)
        return cls(version, np.array(list(stored)), np.pad(vectors, ((0, 1), (0, 0))))
