"""The library's size on disk, and giving back the room of removed pages."""

import logging
import time
from contextlib import suppress

from ..common.errors import StoreError
from .database import Database
from .library_file import Store

REWRITE_BELOW = 100_000_000
"""Bytes. A file that holds less is rewritten whole, which packs it best and keeps other writers waiting a second."""

WORTH_COMPACTING = 0.05
"""The share of the pages, or of the file, that must have gone. Less is soon used again by new pages."""

_INCREMENTAL = 2
_BLOCKS_AT_ONCE = 500
_PAUSE = 0.002

log = logging.getLogger(__name__)


def bytes_used(store: Store) -> int:
    """The library, its write-ahead log and its index files."""
    total = 0
    for file in store.path, store.path.with_name(store.path.name + "-wal"), *store.folder.rglob("*"):
        with suppress(FileNotFoundError):
            total += file.stat().st_size
    return total


def reclaim(db: Database, removed: int) -> None:
    """Shrink the file after that many pages were removed. A failure, such as a full disk, leaves it as large."""
    try:
        many_removed = removed >= WORTH_COMPACTING * (removed + db.value("SELECT count(*) FROM changes"))
        if many_removed:
            _merge_search_index(db)
        blocks, free = db.value("PRAGMA page_count"), db.value("PRAGMA freelist_count")
        is_small = (blocks - free) * db.value("PRAGMA page_size") < REWRITE_BELOW
        # A library from before format 6 can shrink in steps only once it has been rewritten.
        in_steps = db.value("PRAGMA auto_vacuum") == _INCREMENTAL
        if (many_removed or free >= WORTH_COMPACTING * blocks) and (is_small or not in_steps):
            db.vacuum()
        elif in_steps:
            _release_free_blocks(db)
        db.checkpoint()
    except StoreError as error:
        log.warning("The library could not be made smaller: %s", error)


def _merge_search_index(db: Database) -> None:
    """FTS5 removes a row by adding a marker, and drops both only when it merges the segments that hold them."""
    amount = -_BLOCKS_AT_ONCE  # A negative amount starts a merge of all segments, and a positive one goes on with it.
    while True:
        with db.write(durable=False):
            before = db.conn.total_changes
            db.execute("INSERT INTO search (search, rank) VALUES ('merge', ?)", [amount])
            if db.conn.total_changes - before < 2:
                return
        amount = _BLOCKS_AT_ONCE
        time.sleep(_PAUSE)


def _release_free_blocks(db: Database) -> None:
    while free := db.value("PRAGMA freelist_count"):
        with db.write(durable=False):
            for _ in range(min(free, _BLOCKS_AT_ONCE)):
                db.rows("PRAGMA incremental_vacuum(1)")  # Python 3.11 steps a statement without columns only once.
        time.sleep(_PAUSE)
