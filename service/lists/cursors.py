"""Lists that can be continued. A cursor names a frozen request, and how much of its answer has been given."""

import secrets
import threading
from collections import OrderedDict
from dataclasses import dataclass

from ...common.errors import NotFound
from .request import Request

MOST_CURSORS = 2000
_MOST_NUMBERS = 4_000_000  # In all of the frozen requests together, which bounds their memory.


@dataclass(frozen=True)
class Cursor:
    owner: tuple[int, int]
    """The account and the profile."""
    request: Request
    given: list[int]
    """The ids of the pages that have been given."""

    @property
    def size(self) -> int:
        return self.request.size + 4 * len(self.given)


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

    def get(self, name: str, owner: tuple[int, int]) -> Cursor:
        cursor = self._kept.get(name)
        if cursor is None or cursor.owner != owner:
            raise NotFound("That list has expired; ask for a fresh one")
        return cursor
