"""A few pages as vectors, and the one product that compares them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .rows import sparse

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
    worth: np.ndarray
    """What a match counts for in each column: the square of the column's weight."""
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
        return len(self.worth)

    @cached_property
    def values(self) -> np.ndarray:
        """The sparse part: a value for each of `columns`, which are padded with zero values."""
        return self.weights * np.sqrt(self.worth.take(self.columns)) * self.scales[:, None]

    @cached_property
    def dense(self) -> np.ndarray:
        return (self.embedding - self.centre) * self.dense_scales[:, None]

    @cached_property
    def compact(self) -> tuple["Vectors", np.ndarray]:
        """The same vectors over far fewer columns, and the new number of each old column; 0 for an unused one."""
        renumbered = np.zeros(self.width, np.min_scalar_type(self.columns.size))
        renumbered[self.columns.ravel()] = np.arange(1, self.columns.size + 1)
        worth = self.worth.take(np.append(0, self.columns))
        return replace(self, columns=renumbered.take(self.columns), worth=worth), renumbered

    def abridged(self, terms: int) -> "Vectors":
        """With only each page's first terms, which are its strongest."""
        return replace(self, columns=self.columns[:, :terms], weights=self.weights[:, :terms])

    def points(self) -> np.ndarray:
        """Short unit vectors for clustering, in which the two parts weigh the same. The sparse one is folded down."""
        signs = np.where(self.columns & _FOLDED, np.float32(-1), np.float32(1))
        folded = sparse(self.columns % _FOLDED, self.values * signs, _FOLDED).toarray()
        return _unit(np.hstack([_unit(folded), _unit(self.dense)]))

    def products(self, sparse_part: np.ndarray, dense_part: np.ndarray) -> np.ndarray:
        """Each vector's similarity to what `summed` gave."""
        return sparse(self.columns, self.weights, self.width) @ sparse_part * self.scales + self.dense @ dense_part

    def summed(self, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weighted sum of the vectors, as what a stored weight earns in each column, and a dense part."""
        shares = shares.astype(self.scales.dtype)
        sparse_part = sparse(self.columns, self.weights, self.width).T @ (shares * self.scales)
        sparse_part *= self.worth
        dense_shares = shares * self.dense_scales
        # Unlike `@`, einsum wakes no BLAS threads, which would spin on the cores that the scan is about to need.
        return sparse_part, np.einsum("i,ij->j", dense_shares, self.embedding) - dense_shares.sum() * self.centre


def similarities(many: Vectors, few: Vectors, mixtures: np.ndarray | None = None) -> np.ndarray:
    """A row for each of `many`. A column for each of `few`, or for each column of weights over them in `mixtures`."""
    small, renumbered = few.compact
    terms = sparse(small.columns, few.weights * small.worth.take(small.columns) * few.scales[:, None], small.width).T
    if mixtures is None:
        terms, dense = terms.toarray(order="C"), few.dense.T
    else:
        mixtures = mixtures.astype(few.scales.dtype)
        terms, dense = terms @ mixtures, few.dense.T @ mixtures
    by_terms = sparse(renumbered.take(many.columns), many.weights, small.width) @ terms
    by_embedding = many.embedding @ dense - many.centre @ dense
    return by_terms * many.scales[:, None] + by_embedding * many.dense_scales[:, None]


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12)
