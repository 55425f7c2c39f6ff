"""A page's place in the static English embedding that ships in the wordllama wheel.

Its two data files are read directly, since importing the package is slow and sets up logging and downloads.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import CompiledTokenizer, Tokenizer

from ...common.features import SCALE, WIDTH
from .packages import folder_of

NO_EMBEDDING = bytes(WIDTH)


def token_ids(word: str) -> list[int]:
    """The rows of the table that spell a word. None of them is 0."""
    return _tokenizer().encode(word, add_special_tokens=False).ids


def embed(tokens: NDArray[np.uint16]) -> bytes:
    """The direction of the tokens' rows, summed with damped counts. Zeros among the tokens are padding."""
    rows, counts = np.unique(tokens[tokens > 0], return_counts=True)
    if not len(rows):
        return NO_EMBEDDING
    vector = (1 + np.log(counts, dtype=np.float32)) @ _table()[rows].astype(np.float32)
    return np.rint(vector * (SCALE / np.linalg.norm(vector))).clip(-127, 127).astype(np.int8).tobytes()


@cache
def _tokenizer() -> CompiledTokenizer:
    return Tokenizer.from_file(str(folder_of("wordllama") / "tokenizers/l2_supercat_tokenizer_config.json")).compile()


@cache
def _table() -> NDArray[np.float16]:
    return load_file(folder_of("wordllama") / f"weights/l2_supercat_{WIDTH}.safetensors")["embedding.weight"]
