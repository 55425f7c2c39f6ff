"""A page's place in the static English embedding that ships in the wordllama wheel.

Its two data files are read directly, since importing the package is slow and sets up logging and downloads.
"""

import math
from collections import Counter
from functools import cache

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import CompiledTokenizer, Encoding, Tokenizer

from ...common.features import SCALE, WIDTH
from .packages import folder_of

NO_EMBEDDING = bytes(WIDTH)

MOST_EMBEDDED = 360
"""Of a longer text, this many words are taken from all over it. They point the same way, at far less cost."""

_RUN = 20
_MOST_CHARACTERS = 20_000
_SHORT = 400
_GREATEST_NORM = 20


def specificity(word: str) -> float:
    """How much an English word says about a subject. The table learned short rows for words that say little."""
    squares = _squared_norms()
    return min(sum([squares[token] for token in _encode(word).ids]), _GREATEST_NORM**2) ** 0.25


def embed(title: list[str], words: list[str]) -> bytes:
    """The direction of the rows of a page's tokens, summed with damped counts. The title counts twice."""
    if len(words) > MOST_EMBEDDED:  # In runs, since single steps could keep to one column of a table.
        starts = (run * len(words) * _RUN // MOST_EMBEDDED for run in range(MOST_EMBEDDED // _RUN))
        words = [word for start in starts for word in words[start : start + _RUN]]
    text = " ".join(title * 2 + words)
    if not text:
        return NO_EMBEDDING
    encoding = _encode(text[:_MOST_CHARACTERS].encode(errors="replace").decode())
    vector = _sum_of_few(encoding) if len(text) <= _SHORT else _sum_of_many(encoding)
    vector *= SCALE / math.sqrt(vector.dot(vector))
    return np.maximum(np.minimum(np.rint(vector), 127), -127).astype(np.int8).tobytes()


def _sum_of_few(encoding: Encoding) -> NDArray[np.float32]:
    """On a bare title, each call to NumPy costs more than the work that it does."""
    counts = Counter(encoding.ids)
    weights = np.array([1 + math.log(count) for count in counts.values()], np.float32)
    return weights.dot(_table().take(list(counts), axis=0))


def _sum_of_many(encoding: Encoding) -> NDArray[np.float32]:
    """Unlike `dot` on this many rows, einsum starts no BLAS threads to compete with the other workers."""
    rows, counts = np.unique(np.from_dlpack(encoding.ids_dlpack).astype(np.uint16), return_counts=True)
    return np.einsum("i,ij->j", np.log(counts, dtype=np.float32) + 1, _table().take(rows, axis=0))


def _encode(text: str) -> Encoding:
    return _tokenizer().encode(text, add_special_tokens=False, encode_special_tokens=True)


@cache
def _tokenizer() -> CompiledTokenizer:
    return Tokenizer.from_file(str(folder_of("wordllama") / "tokenizers/l2_supercat_tokenizer_config.json")).compile()


@cache
def _table() -> NDArray[np.float32]:
    weights = load_file(folder_of("wordllama") / f"weights/l2_supercat_{WIDTH}.safetensors")
    return weights["embedding.weight"].astype(np.float32)


@cache
def _squared_norms() -> list[float]:
    return np.einsum("ij,ij->i", _table(), _table()).tolist()
