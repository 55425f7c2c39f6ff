"""Embedding English text with the static model that ships in the wordllama wheel.

Its two data files are read directly, since importing the package is slow and sets up logging and downloads.
"""

from functools import cache
from importlib.metadata import distribution

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import CompiledTokenizer, Encoding, Tokenizer

from ...common.arrays import spans, weighted_sum
from ...common.features import SCALE, WIDTH

MODEL = f"l2_supercat_{WIDTH}"
"""The wordllama model. Stored embeddings come from it, so another one needs a new `features.VERSION`."""

MOST_EMBEDDED = 360
"""Of a longer text, this many words are taken from all over it. They point the same way, at far less cost."""

_RUN = 20
_MOST_CHARACTERS = 20_000
_NO_TOKENS = np.empty(0, np.int64)
_GREATEST_NORM = 20


def specificity(word: str) -> float:
    """How much an English word says about a subject. The table learned short rows for words that say little."""
    squares = _squared_norms()
    return min(sum([squares[token] for token in _encode(word).ids]), _GREATEST_NORM**2) ** 0.25


def excerpt(title: list[str], words: list[str]) -> str:
    """What is embedded of a page. The title counts twice."""
    if len(words) > MOST_EMBEDDED:  # In runs, since single steps could keep to one column of a table.
        starts = (run * len(words) * _RUN // MOST_EMBEDDED for run in range(MOST_EMBEDDED // _RUN))
        words = [word for start in starts for word in words[start : start + _RUN]]
    return " ".join(title * 2 + words)[:_MOST_CHARACTERS].encode(errors="replace").decode()


def embed(texts: list[str]) -> list[bytes]:
    """For each text, the direction of its tokens' rows, summed with damped counts. All zero for an empty one."""
    table = _table()
    tokens = [np.from_dlpack(_encode(text).ids_dlpack) if text else _NO_TOKENS for text in texts]
    owners = np.repeat(np.arange(len(texts)), list(map(len, tokens)))
    entries, counts = np.unique(owners * len(table) + np.concatenate(tokens, dtype=np.int64), return_counts=True)
    (owners, rows), weights = np.divmod(entries, len(table)), np.log(counts, dtype=np.float32) + 1
    sums = [weighted_sum(weights[span], table.take(rows[span], axis=0)) for span in spans(owners, len(texts))]
    vectors = np.array(sums)
    vectors *= SCALE / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    return [vector.tobytes() for vector in np.rint(vectors).clip(-127, 127).astype(np.int8)]


def _encode(text: str) -> Encoding:
    return _tokenizer().encode(text, add_special_tokens=False, encode_special_tokens=True)


@cache
def _tokenizer() -> CompiledTokenizer:
    return Tokenizer.from_file(_model_file("tokenizers/l2_supercat_tokenizer_config.json")).compile()


@cache
def _table() -> NDArray[np.float32]:
    return load_file(_model_file(f"weights/{MODEL}.safetensors"))["embedding.weight"].astype(np.float32)


def _model_file(name: str) -> str:
    return str(distribution("wordllama").locate_file(f"wordllama/{name}"))


@cache
def _squared_norms() -> list[float]:
    return np.einsum("ij,ij->i", _table(), _table()).tolist()
