"""The ways in which pages are compared: by their 15 keywords, by terms and embeddings, and with sentence vectors."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...common.features import COLUMNS, SCALE
from ..index.block import Block, sparse
from ..index.snapshot import Snapshot
from ..topk import spread
from .hubness import hubness
from .vectors import Centroid, Vectors, int8_products

EMBEDDING_SHARE = 0.25
SENTENCE_SHARE = 0.7
"""Each against 1 for the terms."""
PIVOT = 0.4
"""Every page's squared length is raised by this part of the median one, so that a short page is not favoured."""

# In a large library many pages are on topic, and what is specific decides; in a small one it does not. Each pair is
# a value for a small library and one for a large library.
SIZES = (500, 5000)
RARITY = (0, 0.5)
"""The power of a term's rarity that is applied on top of its inverse document frequency."""
HUBNESS = (0, 0.8)
"""The power by which a page in a crowd is marked down."""

_SAMPLE = 200


class Space(ABC):
    snapshot: Snapshot
    prior: np.ndarray
    """A factor on each page's score that does not depend on the reader."""

    @abstractmethod
    def vectors(self, rows: np.ndarray) -> Vectors: ...

    @abstractmethod
    def scan(self, centroid: Centroid) -> np.ndarray:
        """Every page's similarity to a centroid, times its prior."""

    @cached_property
    def sample(self) -> Vectors:
        """An even spread of the library's pages."""
        return self.vectors(spread(np.flatnonzero(self.snapshot.recommendable), _SAMPLE))


class KeywordSpace(Space):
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
        return Vectors(stems, counts, self._scales[rows], self._stem_weight_sq, *no_dense_part, _no_sentences(rows))

    def scan(self, centroid: Centroid) -> np.ndarray:
        return np.round(self._products(centroid.terms) * self._scales, 12)  # So that scores equal on paper tie.

    def rough_scores(self, rows: np.ndarray, query: np.ndarray) -> np.ndarray:
        """Some pages' products with a single-precision weight for each stem."""
        if len(rows) > len(self.snapshot) / 8:
            return (self._products(query) * self._scales)[rows]
        stems, counts = self.snapshot.gather(rows, "stems", "stem_counts")
        return np.einsum("ij,ij->i", query.take(stems), counts) * self._scales[rows]

    def _products(self, query: np.ndarray) -> np.ndarray:
        return self.snapshot.scan(lambda block: block.keyword_matrix @ query[: block.stem_width])


class TermSpace(Space):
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
            snapshot.scan(lambda block: block.embedding_squares),
            snapshot.scan(lambda block: int8_products(block.embedding, self._mean)),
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
        return Vectors(
            columns, weights, term, self._term_weight_sq, embedding, dense, self._mean, _no_sentences(columns)
        )

    def scan(self, centroid: Centroid) -> np.ndarray:
        scores, dense = self.snapshot.scans(
            lambda block: block.term_matrix @ centroid.terms,
            lambda block: int8_products(block.embedding, centroid.dense),
        )
        scores *= self._term_scales
        dense -= self._mean @ centroid.dense
        dense *= self._dense_scales
        scores += dense
        scores *= self.prior
        return scores


class SentenceSpace(Space):
    """`TermSpace`, with the sentence encoder's vectors beside it for the pages that have one."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self._terms = snapshot, snapshot.derived(TermSpace)
        self.prior, self._sentences = self._terms.prior, snapshot.sentences.vectors
        rows = snapshot.rows_of(snapshot.sentences.ids)
        self._places = np.full(len(snapshot), -1, np.int32)
        self._places[rows[rows >= 0]] = np.flatnonzero(rows >= 0)
        self._rows = rows[rows >= 0]

    def vectors(self, rows: np.ndarray) -> Vectors:
        sentences = self._sentences.take(self._places[rows], axis=0)
        sentences *= SENTENCE_SHARE**0.5
        return replace(self._terms.vectors(rows), sentences=sentences)

    def scan(self, centroid: Centroid) -> np.ndarray:
        scores, rows = self._terms.scan(centroid), self._rows
        products = np.einsum("ij,j->i", self._sentences, centroid.sentences * SENTENCE_SHARE**0.5)
        scores[rows] += products[self._places[rows]] * self.prior[rows]
        return scores


def _no_sentences(pages: np.ndarray) -> np.ndarray:
    return np.empty((len(pages), 0), np.float32)


def _inverse_root(squares: np.ndarray) -> np.ndarray:
    return np.divide(1, np.sqrt(squares), out=np.zeros_like(squares), where=squares > 0)
