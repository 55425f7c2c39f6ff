"""A page's place in the static English embedding that ships in the wordllama wheel.

Its two data files are read directly, since importing the package is slow and sets up logging and downloads.
"""

import math
from array import array
from functools import cache

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import CompiledTokenizer, Tokenizer

from ...common.features import SCALE, WIDTH
from .packages import folder_of

_GREATEST_NORM = 20


def tokens_of(chunk: str) -> bytes:
    """The table's rows for some text without spaces, as uint16. No token spans a space, so these can be joined."""
    return array("H", _token_ids(chunk.encode(errors="replace").decode())).tobytes()


def specificity(word: str) -> float:
    """How much an English word says about a subject. The table learned short rows for words that say little."""
    squares = _squared_norms()
    return math.sqrt(min(math.sqrt(sum([squares[token] for token in _token_ids(word)])), _GREATEST_NORM))


def embed(tokens: bytes) -> bytes:
    """The direction of the tokens' rows, summed with damped counts."""
    if not tokens:
        return bytes(WIDTH)
    rows, counts = np.unique(np.frombuffer(tokens, np.uint16), return_counts=True)
    # Unlike `@`, einsum never starts BLAS threads, which would compete with the other workers.
    vector = np.einsum("i,ij->j", np.log(counts, dtype=np.float32) + 1, _table().take(rows, axis=0))
    vector *= SCALE / math.sqrt(vector.dot(vector))
    return np.maximum(np.minimum(np.rint(vector), 127), -127).astype(np.int8).tobytes()


def _token_ids(text: str) -> list[int]:
    return _tokenizer().encode(text, add_special_tokens=False).ids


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
