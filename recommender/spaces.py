"""The two ways in which pages are compared: by their 15 keywords, and by their terms and embeddings."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
import simsimd

from ..common.features import COLUMNS, SCALE
from .rows import Rows, sparse
from .snapshot import Snapshot
from .vectors import Vectors

TERM_SHARE = 0.9
PIVOT = 0.3


class Space(Protocol):
    snapshot: Snapshot

    def vectors(self, rows: np.ndarray) -> Vectors: ...

    def scan(self, sparse_part: np.ndarray, dense_part: np.ndarray) -> np.ndarray:
        """Every page's dot product with one vector."""
        ...


class KeywordSpace:
    """Unit vectors of keyword counts, in double precision."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._width = max(block.stem_width for block in snapshot.blocks)
        squares = snapshot.scan(lambda block: np.einsum("ij,ij->i", *[block.stem_counts] * 2, dtype=np.float64))
        self._scales = _inverse_root(squares)

    def vectors(self, rows: np.ndarray) -> Vectors:
        stems, counts = self.snapshot.gather(rows, "stems", "stem_counts")
        return Vectors(stems, counts * self._scales[rows, None], np.empty((len(rows), 0)), self._width)

    def scan(self, sparse_part: np.ndarray, dense_part: np.ndarray) -> np.ndarray:
        return np.round(self._products(sparse_part) * self._scales, 12)  # So that scores which are equal on paper tie.

    def rough_scan(self, sparse_part: np.ndarray) -> np.ndarray:
        """`scan` in single precision, which is twice as quick."""
        return self._products(sparse_part.astype(np.float32)) * self._scales

    def _products(self, query: np.ndarray) -> np.ndarray:
        return self.snapshot.scan(lambda block: block.keyword_matrix @ query[: block.stem_width])


class TermSpace:
    """TF-IDF terms, beside an embedding from which the library's mean is taken."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        idf_of_count = 1 + np.log((1 + snapshot.size) / (1 + np.arange(snapshot.size + 1)))
        self._idf = idf_of_count.astype(np.float32).take(snapshot.page_counts)
        idf_squared = np.square(self._idf)
        squares = snapshot.scan(lambda block: sparse(block.columns, np.square(block.weights), COLUMNS) @ idf_squared)
        self._pivot = PIVOT * float(np.median(squares[snapshot.recommendable])) if snapshot.size else 0.0
        self._term_scales = self._term_scale(squares)

        self._mean = (snapshot.embedding_sum / max(snapshot.embedded, 1)).astype(np.float32)
        self._dense_scales = self._dense_scale(
            snapshot.scan(lambda block: block.embedding_squares),
            snapshot.scan(_products_with(self._mean)),
        )

    def _term_scale(self, squares: np.ndarray) -> np.ndarray:
        return _inverse_root((squares + self._pivot) / TERM_SHARE)

    def _dense_scale(self, squares: np.ndarray, with_mean: np.ndarray) -> np.ndarray:
        centred = np.maximum(squares - 2 * with_mean + self._mean @ self._mean, (0.1 * SCALE) ** 2)
        return _inverse_root(centred / (1 - TERM_SHARE)) * (squares > 0)

    def vectors(self, rows: np.ndarray) -> Vectors:
        columns, weights, embedding = self.snapshot.gather(rows, "columns", "weights", "embedding")
        weights *= self._idf.take(columns)
        return self._scaled(columns, weights, embedding, self._term_scales[rows], self._dense_scales[rows])

    def vectors_of(self, outside: Rows) -> Vectors:
        """For text that is not in the library, such as a typed phrase."""
        weights = outside.weights * self._idf.take(outside.columns)
        term_scales = self._term_scale(np.square(weights).sum(axis=1))
        dense_scales = self._dense_scale(outside.embedding_squares, outside.embedding @ self._mean)
        return self._scaled(outside.columns, weights, outside.embedding, term_scales, dense_scales)

    def _scaled(
        self, columns: np.ndarray, weights: np.ndarray, embedding: np.ndarray, term: np.ndarray, dense: np.ndarray
    ) -> Vectors:
        centred = embedding - self._mean
        centred *= dense[:, None]
        return Vectors(columns, weights * term[:, None], centred, COLUMNS)

    def scan(self, sparse_part: np.ndarray, dense_part: np.ndarray) -> np.ndarray:
        query, dense_products = sparse_part * self._idf, _products_with(dense_part)
        both = self.snapshot.scan(lambda block: np.column_stack([block.term_matrix @ query, dense_products(block)]))
        return both[:, 0] * self._term_scales + (both[:, 1] - self._mean @ dense_part) * self._dense_scales


def _products_with(vector: np.ndarray) -> Callable[[Rows], np.ndarray]:
    """Dot products of embeddings with a vector, which is rounded to int8 so that a block takes one SIMD pass."""
    step = float(np.abs(vector).max()) / 127 or 1.0
    rounded = np.rint(vector / step).astype(np.int8)[None]

    def products(block: Rows) -> np.ndarray:
        if not len(block):
            return np.empty(0, np.float32)
        return np.asarray(simsimd.cdist(block.embedding, rounded, metric="dot", out_dtype="float32")).ravel() * step

    return products


def _inverse_root(squares: np.ndarray) -> np.ndarray:
    return np.divide(1, np.sqrt(squares), out=np.zeros_like(squares), where=squares > 0)
