"""Writing a file so that it is either whole or untouched."""

import os
import secrets
from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...common.errors import BadInput, StoreError
from ...common.paths import expanded

_LIBRARY_SUFFIXES = ("", "-wal", "-shm", "-journal", ".lock")


@contextmanager
def replacing(path: str | os.PathLike[str], library: Path, mode: int) -> Generator[Path]:
    """An empty file that takes the place of `path` once the block has ended well."""
    given = expanded(path)
    if given.exists() and not given.is_file():
        raise BadInput(f"{path} is not a regular file; give a file's name")
    target = given.resolve()
    own_files = [Path(f"{library}{suffix}") for suffix in _LIBRARY_SUFFIXES]
    if any(target == own or (target.exists() and own.exists() and target.samefile(own)) for own in own_files):
        raise BadInput(f"{path} is the library itself; choose another name")
    # SQLite would apply that log to whatever took the file's place.
    if Path(f"{target}-wal").exists():
        raise BadInput(f"{path} is a database that is in use; choose another name")
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(8)}.part")
    try:
        draft.touch(mode, exist_ok=False)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        raise StoreError(f"Cannot write {path}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
