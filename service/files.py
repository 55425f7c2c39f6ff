"""Writing a file so that it is either whole or untouched."""

import os
import tempfile
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from ..common.errors import BadInput, StoreError

_LIBRARY_SUFFIXES = ("", "-wal", "-shm", "-journal")


@contextmanager
def replacing(path: str | os.PathLike[str], library: Path) -> Generator[Path]:
    """An empty file, for its owner only, that takes the place of `path` once the block has ended well."""
    target = Path(path).expanduser().resolve()
    own_files = [Path(f"{library}{suffix}") for suffix in _LIBRARY_SUFFIXES]
    if any(target == own or (target.exists() and own.exists() and target.samefile(own)) for own in own_files):
        raise BadInput(f"{path} is the library itself; choose another name")
    if target.exists() and not target.is_file():
        raise BadInput(f"{path} is not a file; give a file's name")
    # SQLite would apply that log to whatever took the file's place.
    if Path(f"{target}-wal").exists():
        raise BadInput(f"{path} is a database that is in use; choose another name")
    draft = None
    try:
        handle, name = tempfile.mkstemp(".part", f".{target.name[:100]}.", target.parent)
        os.close(handle)
        yield (draft := Path(name))
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        raise StoreError(f"Cannot write {path}: {error.strerror}") from error
    finally:
        if draft:
            draft.unlink(missing_ok=True)
