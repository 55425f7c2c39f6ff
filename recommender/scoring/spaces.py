"""The two ways in which pages are compared: by their 15 keywords, and by their terms and embeddings."""

from collections.abc import Callable
from operator import attrgetter
from typing import Protocol

import numpy as np
import simsimd

from ...common.features import COLUMNS, SCALE
from ..index.block import Block, sparse
from ..index.snapshot import Snapshot
from .hubness import hubness
from .vectors import Vectors

EMBEDDING_SHARE = 0.25
"""Against 1 for the terms."""
PIVOT = 0.4
"""Every page's squared length is raised by this part of the median one, so that a short page is not favoured."""

# In a large library many pages are on topic, and what is specific decides; in a small one it does not. Each pair is
# a value for a small library and one for a large library.
SIZES = (500, 5000)
RARITY = (0, 0.5)
"""The power of a term's rarity that is applied on top of its inverse document frequency."""
HUBNESS = (0, 0.8)
"""The power by which a page in a crowd is marked down."""

_MOST_WIDENED = 250_000
"""Up to this many pages, memory is spent to make the scan quicker."""


class Space(Protocol):
    snapshot: Snapshot
    prior: np.ndarray
    """A factor on each page's score that does not depend on the reader."""

    def vectors(self, rows: np.ndarray) -> Vectors: ...

    def scan(self, sparse_part: np.ndarray, dense_part: np.ndarray) -> np.ndarray:
        """Every page's similarity to what `Vectors.summed` gave, times its emphasis."""
        ...


class KeywordSpace:
    """Unit vectors of keyword counts, in double precision."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._stem_weight_sq = np.ones(max(block.stem_width for block in snapshot.blocks))
        squares = snapshot.scan(lambda block: np.einsum("ij,ij->i", *[block.stem_counts] * 2, dtype=np.float64))
        self._scales = _inverse_root(squares)
        self.first_keywords = snapshot.scan(lambda block: block.stems[:, 0])
        self.prior = np.broadcast_to(1.0, len(snapshot))

    def vectors(self, rows: np.ndarray) -> Vectors:
        stems, counts = self.snapshot.gather(rows, "stems", "stem_counts")
        no_dense_part = np.empty((len(rows), 0)), np.zeros(len(rows)), np.empty(0)
        return Vectors(stems, counts, self._scales[rows], self._stem_weight_sq, *no_dense_part)

    def scan(self, sparse_part: np.ndarray, dense_part: np.ndarray) -> np.ndarray:
        return np.round(self._products(sparse_part) * self._scales, 12)  # So that scores which are equal on paper tie.

    def rough_scan(self, sparse_part: np.ndarray) -> np.ndarray:
        """`scan` in single precision, which is twice as quick."""
        return self._products(sparse_part.astype(np.float32, copy=False)) * self._scales

    def _products(self, query: np.ndarray) -> np.ndarray:
        return self.snapshot.scan(lambda block: block.keyword_matrix @ query[: block.stem_width])


class TermSpace:
    """Terms weighted by their rarity, beside an embedding from which the library's mean is taken."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        size = np.log(max(snapshot.size, 1))
        rarity, hubness_power = (float(np.interp(size, np.log(SIZES), ends)) for ends in (RARITY, HUBNESS))

        idf = (1 + np.log((1 + snapshot.size) / (1 + np.arange(snapshot.size + 1)))).astype(np.float32)
        self._idf_squared_by_count = np.square(idf)
        self._term_weight_sq = (np.square(idf) * (idf / idf[:2].min()) ** rarity).take(snapshot.document_frequency)
        idf_squared = self._idf_squared_by_count.take(snapshot.document_frequency)
        squares = snapshot.scan(lambda block: sparse(block.columns, block.weight_squares, COLUMNS) @ idf_squared)
        self._pivot = PIVOT * float(np.median(squares[snapshot.recommendable])) if snapshot.size else 0.0
        self._term_scales = self._term_scale(squares)

        self._mean = (snapshot.embedding_sum / max(snapshot.embedded, 1)).astype(np.float32)
        self._dense_scales = self._dense_scale(
            snapshot.scan(lambda block: block.embedding_squares), snapshot.scan(_products_with(self._mean))
        )
        self.prior = ((2 + hubness(snapshot)) / 3) ** -hubness_power

    def _term_scale(self, squares: np.ndarray) -> np.ndarray:
        return _inverse_root((squares + self._pivot) / (1 + PIVOT))

    def _dense_scale(self, squares: np.ndarray, with_mean: np.ndarray) -> np.ndarray:
        """0 for a page with no embedding. One that is next to the mean has no direction, and is not stretched."""
        centred = np.maximum(squares - 2 * with_mean + self._mean @ self._mean, (0.1 * SCALE) ** 2)
        return _inverse_root(centred / EMBEDDING_SHARE) * (squares > 0)

    def vectors(self, rows: np.ndarray) -> Vectors:
        columns, weights, embedding = self.snapshot.gather(rows, "columns", "weights", "embedding")
        return self._scaled(columns, weights, embedding, self._term_scales[rows], self._dense_scales[rows])

    def vectors_of(self, outside: Block) -> Vectors:
        """For text that is not in the library, such as a typed phrase."""
        idf_squared = self._idf_squared_by_count[self.snapshot.document_frequency[outside.columns]]
        term_scales = self._term_scale((outside.weight_squares * idf_squared).sum(axis=1))
        dense_scales = self._dense_scale(outside.embedding_squares, outside.embedding @ self._mean)
        return self._scaled(outside.columns, outside.weights, outside.embedding, term_scales, dense_scales)

    def _scaled(
        self, columns: np.ndarray, weights: np.ndarray, embedding: np.ndarray, term: np.ndarray, dense: np.ndarray
    ) -> Vectors:
        return Vectors(columns, weights, term, self._term_weight_sq, embedding, dense, self._mean)

    def scan(self, sparse_part: np.ndarray, dense_part: np.ndarray) -> np.ndarray:
        matrix_of = attrgetter("wide_term_matrix" if len(self.snapshot) <= _MOST_WIDENED else "term_matrix")
        scores, dense = self.snapshot.scans(lambda block: matrix_of(block) @ sparse_part, _products_with(dense_part))
        scores *= self._term_scales
        dense -= self._mean @ dense_part
        dense *= self._dense_scales
        scores += dense
        scores *= self.prior
        return scores


def _products_with(vector: np.ndarray) -> Callable[[Block], np.ndarray]:
    """Dot products of embeddings with a vector, which is rounded to int8 so that a block takes one SIMD pass."""
    step = float(np.abs(vector).max()) / 127 or 1.0
    rounded = np.rint(vector / step).astype(np.int8)[None]

    def products(block: Block) -> np.ndarray:
        if not len(block):
            return np.empty(0, np.float32)
        return np.asarray(simsimd.cdist(block.embedding, rounded, metric="dot", out_dtype="float32")).ravel() * step

    return products


def _inverse_root(squares: np.ndarray) -> np.ndarray:
    return np.divide(1, np.sqrt(squares), out=np.zeros_like(squares), where=squares > 0)
