"""A few pages as vectors, and the one product that compares them.

What a list needs avoids large dense products with `@`. They wake BLAS threads, which go on spinning during the scan.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import simsimd

from ...common.arrays import weighted_sum
from ..index.block import sparse

if TYPE_CHECKING:
    from scipy.sparse import csc_array

_FOLDED = 512


class Centroid(NamedTuple):
    """A weighted sum of vectors. `terms` has a factor for each column's stored weights."""

    terms: np.ndarray
    dense: np.ndarray
    sentences: np.ndarray


@dataclass(frozen=True)
class Vectors:
    """A sparse part, a dense part and a sentence vector for each page. Similarity is the dot product.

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
    sentences: np.ndarray
    """Already scaled. It has no columns in a space that does not use them."""

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, which: slice | np.ndarray) -> "Vectors":
        by_page = ("columns", "weights", "scales", "embedding", "dense_scales", "sentences")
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

    def products(self, centroid: Centroid) -> np.ndarray:
        """Each vector's similarity to a centroid."""
        found = np.einsum("ij,ij->i", centroid.terms.take(self.columns), self.weights) * self.scales
        if self.centre.size:
            found += (int8_products(self.embedding, centroid.dense) - self.centre @ centroid.dense) * self.dense_scales
        return found + np.einsum("ij,j->i", self.sentences, centroid.sentences)

    def summed(self, shares: np.ndarray) -> Centroid:
        shares = shares.astype(self.scales.dtype)
        terms = sparse(self.columns, self.weights, self.width).T @ (shares * self.scales)
        terms *= self.column_weight_sq
        dense_shares = shares * self.dense_scales
        dense = weighted_sum(dense_shares, self.embedding) - dense_shares.sum() * self.centre
        return Centroid(terms, dense, weighted_sum(shares, self.sentences))


def similarities(many: Vectors, few: Vectors, mixtures: np.ndarray | None = None) -> np.ndarray:
    """A row for each of `many`. A column for each of `few`, or for each column of weights over them in `mixtures`."""
    small, renumbered = few.compact
    if mixtures is None:
        terms, dense, sentences = few.by_column, few.dense, few.sentences
    else:
        mixtures = mixtures.astype(few.scales.dtype)
        terms, dense, sentences = few.transposed @ mixtures, mixtures.T @ few.dense, mixtures.T @ few.sentences
    found = sparse(renumbered.take(many.columns), many.weights, small.width) @ terms
    found *= many.scales[:, None]
    if dense.size and len(many):
        found += (_dots(many.embedding.astype(np.float32), dense) - dense @ many.centre) * many.dense_scales[:, None]
    if sentences.size and len(many):
        found += _dots(many.sentences, sentences)
    return found


def int8_products(embeddings: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """Dot products of int8 rows with a vector, which is rounded to int8 so that they take one SIMD pass."""
    if not len(embeddings):
        return np.empty(0, np.float32)
    step = float(np.abs(vector).max()) / 127 or 1.0
    return _dots(embeddings, np.rint(vector / step).astype(np.int8)[None]).ravel() * step


def _dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.asarray(simsimd.cdist(first, second, "dot", out_dtype="float32")).reshape(len(first), len(second))


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12)
