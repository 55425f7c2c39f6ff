"""A sentence encoder in ONNX form, from the Hugging Face hub or from a folder. Run it in a process that ends."""

from collections.abc import Sequence
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from ...common.errors import NotFound

MOST_TOKENS = 128

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model_quint8_avx2.onnx", "onnx/model.onnx", "model.onnx")
"""The usual names of a model's file, the smallest first."""


def encode(model: str, texts: Sequence[str]) -> list[bytes]:
    """For each text, the mean of its first tokens' vectors as int8. `model` is a name or a folder.

    Raises `NotFound`, with a clause that says why, if the model cannot be had.
    """
    encoder = _load(model)
    return [encoder.encode(text) for text in texts]


class _Encoder:
    def __init__(self, tokenizer_file: Path, weights_file: Path) -> None:
        tokenizer = Tokenizer.from_file(str(tokenizer_file))
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights_file, options, providers=["CPUExecutionProvider"])
        self._inputs = [one.name for one in self._session.get_inputs()]
        self.encode("A model that takes other inputs fails here.")

    def encode(self, text: str) -> bytes:
        *ids, end = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
        tokens = np.array([[*ids[: MOST_TOKENS - 1], end]], np.int64)
        given = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        output = np.asarray(self._session.run(None, {name: given[name] for name in self._inputs})[0])
        mean = output.reshape(-1, output.shape[-1]).mean(axis=0)
        # A unit vector's values are about 1 / sqrt(width), so this leaves room for five times that.
        scaled = mean * (25 * len(mean) ** 0.5 / (np.linalg.norm(mean) or 1))
        return np.rint(scaled).clip(-127, 127).astype(np.int8).tobytes()


@lru_cache(maxsize=1)
def _load(model: str) -> _Encoder:
    try:
        return _Encoder(_file(model, ["tokenizer.json"]), _file(model, _WEIGHTS))
    except NotFound:
        raise
    except Exception as error:  # The hub's client, the tokenizer and the runtime share no narrower class.
        raise NotFound(f"it could not be loaded: {str(error).partition(chr(10))[0][:200]}") from None


def _file(model: str, names: Sequence[str]) -> Path:
    """The first of the files that the model has. One that was fetched before is used without asking the hub."""
    if Path(model).is_absolute():
        if found := next((path for name in names if (path := Path(model, name)).is_file()), None):
            return found
        raise NotFound(f"its folder has no {names[-1]}")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError, RepositoryNotFoundError
    from huggingface_hub.utils.tqdm import disable_progress_bars

    for name in names:
        if isinstance(cached := try_to_load_from_cache(model, name), str):
            return Path(cached)
    disable_progress_bars()
    for name in names:
        try:
            return Path(hf_hub_download(model, name))
        except RepositoryNotFoundError:
            raise NotFound("the model hub has no public model of that name") from None
        except EntryNotFoundError as error:
            # A mirror's plain 404 is raised as the cause of the error for an unreachable hub.
            response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
            if getattr(response, "status_code", None) != HTTPStatus.NOT_FOUND:
                raise NotFound("it could not be fetched from the model hub") from None
    raise NotFound(f"it has none of the files {', '.join(names)}")
