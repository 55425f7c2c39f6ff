"""What the methods for Latest return."""

from dataclasses import dataclass
from typing import Annotated

from ...common.records import Page
from ...common.shapes import Json, Shaped


@dataclass(frozen=True, slots=True)
class Entries(Shaped):
    """Part of a list of entries."""

    items: list[Page]
    next: Annotated[str | None, Json("A cursor to the entries after these. Send the same filters with it.")]
    up_to: Annotated[int, Json("Pass it when marking all as read, so that what has arrived since stays unread.")]


@dataclass(frozen=True, slots=True)
class UnreadCounts(Shaped):
    """How many entries are unread. A source or folder that has none is left out."""

    total: int
    by_source: Annotated[dict[int, int], Json("By the source's `id`.")]
    by_folder: dict[str, int]


@dataclass(frozen=True, slots=True)
class MarkedRead(Shaped):
    """How many entries were marked read."""

    count: int
    undo: Annotated[int | None, Json("The number by which to undo it. Null if nothing was marked.")]
