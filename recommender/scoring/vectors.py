"""A few pages as vectors, and the one product that compares them.

What a list needs avoids large dense products with `@`. They wake BLAS threads, which go on spinning during the scan.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import simsimd

from ...common.arrays import weighted_sum
from ..index.block import sparse

if TYPE_CHECKING:
    from scipy.sparse import csc_array

_FOLDED = 512


@dataclass(frozen=True)
class Vectors:
    """A sparse part and a dense part for each page. Similarity is the dot product.

    The parts are kept as they are stored, beside their factors, since with thousands of rated pages it is far cheaper
    to apply the factors to a product than to every value.
    """

    columns: np.ndarray
    weights: np.ndarray
    scales: np.ndarray
    column_weight_sq: np.ndarray
    """The square of each column's weight, which is what a match in it counts for."""
    embedding: np.ndarray
    dense_scales: np.ndarray
    centre: np.ndarray

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, which: slice | np.ndarray) -> "Vectors":
        by_page = ("columns", "weights", "scales", "embedding", "dense_scales")
        return replace(self, **{name: getattr(self, name)[which] for name in by_page})

    @property
    def width(self) -> int:
        return len(self.column_weight_sq)

    @cached_property
    def values(self) -> np.ndarray:
        """The sparse part: a value for each of `columns`, which are padded with zero values."""
        return self.weights * np.sqrt(self.column_weight_sq.take(self.columns)) * self.scales[:, None]

    @cached_property
    def dense(self) -> np.ndarray:
        return (self.embedding - self.centre) * self.dense_scales[:, None]

    @cached_property
    def compact(self) -> tuple["Vectors", np.ndarray]:
        """The same vectors over far fewer columns, and the new number of each old column; 0 for an unused one."""
        old = np.append(0, self.columns)
        renumbered = np.zeros(self.width, np.uint16 if len(old) <= 2**16 else np.int32)
        renumbered[old[1:]] = np.arange(1, len(old), dtype=renumbered.dtype)
        columns = renumbered.take(old[1:]).reshape(self.columns.shape)
        return replace(self, columns=columns, column_weight_sq=self.column_weight_sq.take(old)), renumbered

    @cached_property
    def transposed(self) -> "csc_array":
        """The weighted term matrix: compact columns by vectors."""
        small, _ = self.compact
        weighted = self.weights * small.column_weight_sq.take(small.columns) * self.scales[:, None]
        return sparse(small.columns, weighted, small.width).T

    @cached_property
    def by_column(self) -> np.ndarray:
        return self.transposed.toarray(order="C")

    def points(self) -> np.ndarray:
        """Short unit vectors for clustering, in which the two parts weigh the same. The sparse one is folded down."""
        signs = np.where(self.columns & _FOLDED, np.float32(-1), np.float32(1))
        folded = sparse(self.columns % _FOLDED, self.values * signs, _FOLDED).toarray()
        return _unit(np.hstack([_unit(folded), _unit(self.dense)]))

    def products(self, sparse_part: np.ndarray, dense_part: np.ndarray) -> np.ndarray:
        """Each vector's similarity to what `summed` gave."""
        return sparse(self.columns, self.weights, self.width) @ sparse_part * self.scales + self.dense @ dense_part

    def summed(self, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weighted sum of the vectors, as a factor for each column's stored weights, and a dense part."""
        shares = shares.astype(self.scales.dtype)
        sparse_part = sparse(self.columns, self.weights, self.width).T @ (shares * self.scales)
        sparse_part *= self.column_weight_sq
        dense_shares = shares * self.dense_scales
        return sparse_part, weighted_sum(dense_shares, self.embedding) - dense_shares.sum() * self.centre


def similarities(many: Vectors, few: Vectors, mixtures: np.ndarray | None = None) -> np.ndarray:
    """A row for each of `many`. A column for each of `few`, or for each column of weights over them in `mixtures`."""
    small, renumbered = few.compact
    if mixtures is None:
        terms, dense = few.by_column, few.dense
    else:
        mixtures = mixtures.astype(few.scales.dtype)
        terms, dense = few.transposed @ mixtures, mixtures.T @ few.dense
    found = sparse(renumbered.take(many.columns), many.weights, small.width) @ terms
    found *= many.scales[:, None]
    if dense.size and len(many):
        by_embedding = np.asarray(simsimd.cdist(many.embedding.astype(np.float32), dense, "dot", out_dtype="float32"))
        found += (by_embedding - dense @ many.centre) * many.dense_scales[:, None]
    return found


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12)
