"""The sentence encoder: its setting, its state, and the work of giving recent pages its vectors.

It runs only in a library that someone reads day by day, and never during a crawl or a list.
"""

import logging
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from ..common.dates import DAY, HOUR, MINUTE
from ..common.errors import BadInput, LikelierError, StoreError
from ..common.paths import expanded
from ..common.processes import Workers
from ..common.shapes import Json, Shaped
from ..store import lock, sentence_vectors
from ..store.sentence_vectors import Depth
from .background import Task
from .context import Context

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
OFF = "off"
VARIABLE = "LIKELIER_ENCODER"

_KEPT = Depth(arrivals=2000, events=800, ratings=300)
_AFTER_AN_IMPORT = Depth(arrivals=240, events=120, ratings=60)
_NEWEST = Depth(arrivals=30, events=30, ratings=10)
"""Pages are encoded oldest first, so there is work to do when one of these has no vector."""

_BATCH = 100
_READ_WITHIN = 30 * DAY
_LONGEST_WAIT = 7 * DAY
_PATIENCE = 2 * MINUTE
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class EncoderStatus(Shaped):
    state: Literal["ready", "waiting", "unavailable", "off"]
    model: Annotated[str, Json("A name on the Hugging Face hub, a folder, or `off`.")]
    pages: Annotated[int, Json("How many pages have a vector.")]
    message: Annotated[str, Json("The state in one sentence.")]


def status(context: Context) -> EncoderStatus:
    state = sentence_vectors.state(context.db)
    model, pages = _model_of(state), sentence_vectors.version(context.db)[0]
    if model == OFF:
        return EncoderStatus("off", model, pages, "The sentence encoder is switched off.")
    if state.error:
        message = f"Lists are made without the sentence encoder {model}, because {state.error}."
        return EncoderStatus("unavailable", model, pages, message)
    if pages and state.used == model:
        message = f"The sentence encoder {model} has read {pages:,} recent pages."
        return EncoderStatus("ready", model, pages, message)
    return EncoderStatus("waiting", model, pages, f"The sentence encoder {model} starts once cards have been seen.")


def choose(context: Context, model: str) -> EncoderStatus:
    """`model` is a name on the hub, a folder, `off`, or empty for the default."""
    context.require_owner("choose the sentence encoder")
    if model not in ("", OFF) and not _HUB_NAME.fullmatch(model) and not expanded(model).is_dir():
        raise BadInput(f"{model[:200]!r} is neither a folder nor a model's name, such as {DEFAULT_MODEL}")
    db = context.db
    with db.write():
        sentence_vectors.choose(db, _resolved(model) or None)
        sentence_vectors.use(db, _model_of(sentence_vectors.state(db)))
    return status(context)


def _model_of(state: sentence_vectors.State) -> str:
    return state.chosen or _resolved(os.environ.get(VARIABLE, "")) or DEFAULT_MODEL


def _resolved(model: str) -> str:
    """A folder as an absolute path, which is what tells it from a name."""
    return str(expanded(model).resolve()) if model not in ("", OFF) and expanded(model).is_dir() else model


def _is_due(context: Context, rest: int = MINUTE) -> bool:
    """Runs are at least `rest` seconds apart, and after each failure the wait doubles."""
    db, now = context.db, context.now()
    state = sentence_vectors.state(db)
    wait = min(HOUR << min(state.failures - 1, 10), _LONGEST_WAIT) if state.failures else rest
    if _model_of(state) == OFF or (state.ran_at is not None and 0 <= now - state.ran_at < wait):
        return False
    if not sentence_vectors.has_readers(db, now - _READ_WITHIN):
        return False
    return state.used != _model_of(state) or bool(sentence_vectors.missing(db, _NEWEST))


def _encode(model: str, texts: Sequence[str]) -> list[bytes]:
    from ..content.text.encoder import encode

    return encode(model, texts)


def _fill(context: Context, encode: Callable[[str, Sequence[str]], list[bytes]], depth: Depth) -> None:
    db = context.db
    model, error = _model_of(sentence_vectors.state(db)), None
    with db.write(durable=False):
        sentence_vectors.use(db, model)
    missing = sentence_vectors.missing(db, depth)
    for start in range(0, len(missing), _BATCH):
        pages = sentence_vectors.texts(db, missing[start : start + _BATCH])
        try:
            vectors = encode(model, [page.text for page in pages])
        except LikelierError as failure:
            log.warning("Lists are made without the sentence encoder %s, because %s", model, failure)
            error = str(failure)
            break
        with db.write(durable=False):
            sentence_vectors.put(db, model, zip(pages, vectors, strict=True))
    with db.write(durable=False):
        sentence_vectors.drop_unwanted(db, _KEPT)
        sentence_vectors.note_run(db, context.now(), error)


def after_import(context: Context) -> None:
    """Encode the newest pages, for a program that only imports pages and asks for lists, and so runs no upkeep."""
    if _is_due(context, rest=0):
        with suppress(StoreError), Workers(1, patience=_PATIENCE) as child:  # The import itself has succeeded.
            _fill(context, lambda *call: child.submit(_encode, *call).result(), _AFTER_AN_IMPORT)


def _is_due_between_crawls(context: Context) -> bool:
    """A small machine has memory for the encoder or for a crawl's workers, but not for both."""
    return _is_due(context) and not lock.is_held(context.db.path)


TASK = Task("Encoding recent pages", _is_due_between_crawls, partial(_fill, encode=_encode, depth=_KEPT))
