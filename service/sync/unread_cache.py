"""Lists of unread entries, kept until an entry or its state changes.

Apps ask for the whole list at every sync, and finding it means testing every entry in the library.
"""

from array import array
from dataclasses import replace
from functools import lru_cache

from ...store import entries
from ...store.entries import Position, Selection
from ...store.library_file import Store


def unread_positions(store: Store, selection: Selection, limit: int) -> list[Position]:
    """As `entries.positions`, for a selection that does not depend on what is saved."""
    hashable = replace(selection, sources=frozenset(selection.sources or ()), sites=frozenset(selection.sites))
    with store.db.read():
        dates, ids = _cached(store, hashable, limit, entries.version(store.db, selection.pages.profile or 0))
    return list(map(Position, dates, ids))


@lru_cache(maxsize=32)
def _cached(store: Store, selection: Selection, limit: int, _version: object) -> tuple[array, array]:
    found = entries.positions(store.db, selection, limit)
    return array("q", (date for date, _ in found)), array("q", (page for _, page in found))
