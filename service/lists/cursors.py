"""Lists that can be continued. A cursor names a frozen query, and how much of its answer has been given."""

import secrets
import threading
import weakref
from collections import OrderedDict
from dataclasses import dataclass

from ...common.errors import NotFound
from ...recommender.index.snapshot import Snapshot
from ...recommender.pipeline import Query

MOST_CURSORS = 2000
_MOST_NUMBERS = 4_000_000  # In all of the frozen queries together, which bounds their memory.


@dataclass(frozen=True)
class Cursor:
    profile_id: int
    snapshot: weakref.ref[Snapshot]
    """Once it has gone, the list continues on the current one."""
    query: Query
    given: list[int]
    """The ids of the pages that have been given."""

    @property
    def size(self) -> int:
        return self.query.size + 4 * len(self.given)


class Cursors:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: OrderedDict[str, Cursor] = OrderedDict()
        self._size = 0

    def put(self, cursor: Cursor) -> str:
        name = secrets.token_hex(12)
        with self._lock:
            self._kept[name] = cursor
            self._size += cursor.size
            while len(self._kept) > MOST_CURSORS or (self._size > _MOST_NUMBERS and len(self._kept) > 1):
                self._size -= self._kept.popitem(last=False)[1].size
        return name

    def get(self, name: str, profile_id: int) -> Cursor:
        cursor = self._kept.get(name)
        if cursor is None or cursor.profile_id != profile_id:
            raise NotFound("That list has expired; ask for a fresh one")
        return cursor
