"""A block of pages as fixed-width arrays: the unit that the index stores, scans and gathers."""

from __future__ import annotations

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import simsimd

from ...common.features import COLUMNS, KEYWORDS, PAIR, SKETCH, TERMS, WIDTH, Features

if TYPE_CHECKING:
    from scipy.sparse import csr_array

AUTHORS = 3
"""The most authors of a page that are indexed."""


class Kind(IntEnum):
    NOTICE = -1
    """A notice or a wall stands in place of its text."""
    OTHER = 0
    ARTICLE = 1


# Field: its type and the shape of one row. Wide types come first, so that every array is aligned in a file.
LAYOUT: dict[str, tuple[str, tuple[int, ...]]] = {
    "seq": ("<i8", ()),
    "when": ("<i8", ()),
    "arrived": ("<i8", ()),
    "id": ("<i4", ()),
    "site": ("<i4", ()),
    "language": ("<i4", ()),
    "source": ("<i4", ()),
    "holder": ("<i4", ()),
    "owner_only": ("<i4", ()),
    "minutes": ("<i4", ()),
    "length": ("<i4", ()),
    "kind": ("<i4", ()),
    "authors": ("<i4", (AUTHORS,)),
    "stems": ("<i4", (KEYWORDS,)),
    "stem_counts": ("<f4", (KEYWORDS,)),
    "columns": ("<i4", (TERMS,)),
    "weights": ("u1", (TERMS,)),
    "embedding": ("i1", (WIDTH,)),
    "sketch": ("u1", (SKETCH,)),
}

# A term's weight saturates with its count, as in BM25. Index files hold weights: see `segments._FORMAT`.
_SATURATION = 1.5
_OF_STEM_AND_PAIR = (1, 0.75)
_WEIGHTS = np.rint(np.outer(_OF_STEM_AND_PAIR, 250 * np.arange(256) / (np.arange(256) + _SATURATION))).astype(np.uint8)
"""By kind of term and count. Only their ratios matter, so they are scaled to fill a byte."""


@dataclass
class Block:
    """Short rows are padded with zeros."""

    seq: np.ndarray
    when: np.ndarray
    """The date of publication, or else of being stored."""
    arrived: np.ndarray
    """The time of being stored, unless the page was already old then."""
    id: np.ndarray
    site: np.ndarray
    language: np.ndarray
    source: np.ndarray
    holder: np.ndarray
    owner_only: np.ndarray
    minutes: np.ndarray
    length: np.ndarray
    kind: np.ndarray
    """A `Kind`."""
    authors: np.ndarray
    """A hash of each name."""
    stems: np.ndarray
    stem_counts: np.ndarray
    columns: np.ndarray
    weights: np.ndarray
    embedding: np.ndarray
    sketch: np.ndarray
    kept: dict[str, Any] = field(default_factory=dict, init=False)
    """For what others derive from the block."""

    @classmethod
    def from_records(cls, records: Sequence[Sequence[Any]]) -> Self:
        """From the records of `store.vectors.between`."""
        *scalars, authors, stems, stem_counts, terms, counts, embedding, sketch = (
            zip(*records, strict=True) if records else [()] * len(LAYOUT)
        )
        hashes = _padded(terms, "<u4", TERMS)
        arrays = [
            *scalars,
            _padded([_hashed(names) if names else b"" for names in authors], "<i4", AUTHORS),
            _padded(stems, "<i4", KEYWORDS),
            _padded(stem_counts, "<i4", KEYWORDS),
            hashes % COLUMNS,
            _WEIGHTS[hashes // PAIR, _padded(counts, "u1", TERMS)],
            _padded(embedding, "i1", WIDTH),
            _padded(sketch, "u1", SKETCH),
        ]
        return cls(*(np.asarray(array, dtype) for array, (dtype, _) in zip(arrays, LAYOUT.values(), strict=True)))

    @classmethod
    def of_text(cls, features: Features) -> Self:
        """One row for text that is not a page."""
        described = (features.terms, features.counts, features.embedding, features.sketch)
        return cls.from_records([(*[0] * 9, features.minutes, features.length, 0, None, b"", b"", *described)])

    def __len__(self) -> int:
        return len(self.id)

    def after(self, seq: int) -> Block:
        start = np.searchsorted(self.seq, seq, side="right")
        return Block(*(getattr(self, name)[start:] for name in LAYOUT))

    def __add__(self, other: Block) -> Block:
        return Block(*(np.concatenate([getattr(self, name), getattr(other, name)]) for name in LAYOUT))

    @cached_property
    def term_matrix(self) -> csr_array:
        return sparse(self.columns, self.weights, COLUMNS)

    @property
    def weight_squares(self) -> np.ndarray:
        return np.square(self.weights, dtype=np.float32)

    @cached_property
    def embedding_squares(self) -> np.ndarray:
        squares = simsimd.dot(self.embedding, self.embedding) if len(self) else ()
        return np.asarray(squares, np.float32).reshape(len(self))

    @cached_property
    def stem_width(self) -> int:
        return int(self.stems.max(initial=0)) + 1

    @cached_property
    def keyword_matrix(self) -> csr_array:
        return sparse(self.stems, self.stem_counts, self.stem_width)


def sparse(columns: np.ndarray, values: np.ndarray, width: int) -> csr_array:
    """Fixed-width rows as a sparse matrix over the same memory."""
    from scipy.sparse import csr_array  # A crawl writes index files without it.

    count, each = columns.shape
    matrix = csr_array((count, width), dtype=values.dtype)
    # Assigned, since the constructor copies an array that is a small view of a larger one.
    matrix.data, matrix.indices = values.ravel(), columns.astype(np.int32, copy=False).ravel()
    matrix.indptr = np.arange(0, (count + 1) * each, each, dtype=np.int32)
    return matrix


def _hashed(names: str) -> bytes:
    """From a JSON list."""
    spellings = (" ".join(name.casefold().split()).encode(errors="replace") for name in json.loads(names)[:AUTHORS])
    return b"".join(zlib.crc32(spelling).to_bytes(4, "little") for spelling in spellings)


def _padded(blobs: Sequence[bytes], dtype: str, width: int) -> np.ndarray:
    size = np.dtype(dtype).itemsize * width
    return np.frombuffer(b"".join([blob[:size].ljust(size, b"\0") for blob in blobs]), dtype).reshape(-1, width)
