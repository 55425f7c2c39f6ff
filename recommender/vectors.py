"""A few pages as vectors, and the one product that compares them."""

from dataclasses import dataclass

import numpy as np

from .rows import sparse

_FOLDED = 512


@dataclass(frozen=True)
class Vectors:
    """A sparse part, as fixed-width rows padded with zero values, and a dense part. Similarity is the dot product."""

    columns: np.ndarray
    values: np.ndarray
    dense: np.ndarray
    width: int

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, which: np.ndarray | slice) -> "Vectors":
        return Vectors(self.columns[which], self.values[which], self.dense[which], self.width)

    def points(self) -> np.ndarray:
        """Short unit vectors for clustering, in which the two parts weigh the same. The sparse one is folded down."""
        signs = np.where(self.columns & _FOLDED, np.float32(-1), np.float32(1))
        folded = sparse(self.columns % _FOLDED, self.values * signs, _FOLDED).toarray()
        return _unit(np.hstack([_unit(folded), _unit(self.dense)]))

    def summed(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weighted sum of the vectors: its sparse part over all columns, and its dense part."""
        weights = weights.astype(self.values.dtype)
        return sparse(self.columns, self.values, self.width).T @ weights, weights @ self.dense


def similarities(many: Vectors, few: Vectors, mixtures: np.ndarray | None = None) -> np.ndarray:
    """A row for each of `many`. A column for each of `few`, or for each column of weights over them in `mixtures`."""
    # Only the columns that `few` uses matter, so they are renumbered from 1 and all others become 0.
    renumbered = np.zeros(few.width, np.int32)
    renumbered[few.columns.ravel()] = np.arange(1, few.columns.size + 1, dtype=np.int32)
    width = few.columns.size + 1
    right = sparse(renumbered[few.columns], few.values, width).T
    left = sparse(renumbered[many.columns], many.values, width)
    if mixtures is None:
        return left @ right.toarray(order="C") + many.dense @ few.dense.T
    mixtures = mixtures.astype(few.values.dtype)
    return left @ (right @ mixtures) + many.dense @ (few.dense.T @ mixtures)


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12)
