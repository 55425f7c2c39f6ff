"""Cursors into Latest. They hold all of their own state, so they outlive the server."""

import base64
import json
import zlib
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...common.errors import BadInput
from ...store.entries import Position

_MAX_BYTES = 50_000


class Cursor(NamedTuple):
    up_to: int
    """The highest page id when the list began."""
    after: Position | None = None
    given: frozenset[int] = frozenset()
    """In order of best match, the pages past `after` that have been given."""

    def encode(self) -> str:
        gaps = [page - before for before, page in pairwise([0, *sorted(self.given)])]
        packed = zlib.compress(json.dumps([self.up_to, self.after or (), gaps], separators=(",", ":")).encode())
        return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def decode(cursor: str) -> Cursor:
    try:
        packed = base64.urlsafe_b64decode(cursor + "==")
        up_to, after, gaps = json.loads(zlib.decompressobj().decompress(packed, _MAX_BYTES))
        if all(type(number) is int and abs(number) < 2**62 for number in (up_to, *after, *gaps)):
            return Cursor(up_to, Position(*after) if after else None, frozenset(accumulate(gaps)))
    except (ValueError, TypeError, RecursionError, zlib.error):
        pass
    raise BadInput("That is not a cursor from a list of latest entries")
