"""Index files. Each is an unchanging copy of a run of the log of changes, named after its checksum.

They only save time: a file that is missing, damaged or cannot be written is made up for by reading SQLite.
"""

import os
import tempfile
import time
import zlib
from contextlib import suppress
from math import prod
from pathlib import Path

import numpy as np

from ...common.errors import StoreError
from ...store import vectors
from ...store.library_file import Store
from ...store.vectors import Segment
from .block import LAYOUT, Block

SEGMENT_SIZE = 8192

_FORMAT = zlib.crc32(f"2 {LAYOUT}".encode())  # Raise the number when the meaning of a field changes.
_ROW_BYTES = sum(np.dtype(dtype).itemsize * prod(shape) for dtype, shape in LAYOUT.values())
_STALE_AFTER = 600


def load(store: Store, segment: Segment) -> Block | None:
    try:
        data = np.fromfile(_folder(store) / segment.name, np.uint8)
    except OSError:
        return None
    if len(data) != segment.size * _ROW_BYTES or _name(data) != segment.name:
        return None
    arrays, start = [], 0
    for dtype, shape in LAYOUT.values():
        array = np.frombuffer(data, dtype, segment.size * prod(shape), start)
        arrays.append(array.reshape(segment.size, *shape))
        start += array.nbytes
    return Block(*arrays)


def read(store: Store, after_seq: int, last_seq: int) -> Block:
    return Block.from_records(vectors.between(store.db, after_seq, last_seq))


def save(store: Store, after_seq: int, last_seq: int, rows: Block) -> str | None:
    """Write and record a file, and give its name; or None where that cannot be done just now."""
    data = np.concatenate([getattr(rows, field).ravel().view(np.uint8) for field in LAYOUT])
    name, folder = _name(data), _folder(store)
    with suppress(OSError, StoreError):
        store.folder.mkdir(mode=0o700, exist_ok=True)
        folder.mkdir(exist_ok=True)
        descriptor, temporary = tempfile.mkstemp(dir=folder)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data.data)
            Path(temporary).replace(folder / name)
        finally:
            Path(temporary).unlink(missing_ok=True)
        with store.db.write(durable=False, patience=1):
            vectors.put_segment(store.db, Segment(after_seq, last_seq, name, len(rows)))
        return name
    return None


def seal_pending(store: Store) -> None:
    """Write a file for each full run of new changes."""
    while True:
        after_seq = max((segment.last_seq for segment in vectors.segments(store.db)), default=0)
        last_seq = vectors.nth_seq(store.db, after_seq, SEGMENT_SIZE)
        if last_seq is None or not save(store, after_seq, last_seq, read(store, after_seq, last_seq)):
            return


def tidy(store: Store) -> None:
    """Rewrite the files in which a quarter of the pages have since changed or gone, and delete stale files."""
    for after_seq, last_seq, _, size in vectors.segments(store.db):
        if vectors.count_between(store.db, after_seq, last_seq) < 0.75 * size:
            save(store, after_seq, last_seq, read(store, after_seq, last_seq))
    in_use = {segment.name for segment in vectors.segments(store.db)}
    with suppress(OSError):
        for path in _folder(store).iterdir():
            if path.name not in in_use and time.time() - path.stat().st_mtime > _STALE_AFTER:
                path.unlink()


def _folder(store: Store) -> Path:
    return store.folder / "index"


def _name(data: np.ndarray) -> str:
    # A plain sum runs at the speed of memory, and notices zeroed, overwritten and flipped bytes.
    whole = len(data) // 8 * 8
    checksum = int(data[:whole].view("<u8").sum(dtype=np.uint64)) ^ zlib.crc32(data[whole:].data)
    return f"{_FORMAT:08x}-{checksum:016x}"
