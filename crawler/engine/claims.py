"""The frontier's rows that are being dealt with, and which others must wait for them."""

from collections import Counter
from typing import NamedTuple, TypeVar

from ...store.crawl_records import FrontierRow, Task
from ..options import TRAP_PENALTY

T = TypeVar("T")


class _Kind(NamedTuple):
    """All that decides whether a row goes before another. Hundreds of claimed rows are of a few kinds."""

    source_id: int | None
    task: int
    role: str
    depth: int
    is_likely: bool


def _kind_of(row: FrontierRow) -> _Kind:
    return _Kind(row.source_id, row.task, row.role, row.depth, row.rank < TRAP_PENALTY)


class Claims:
    """One host's claimed rows, wherever they have been redirected."""

    def __init__(self) -> None:
        self.rows: dict[int, FrontierRow] = {}
        self._keys: Counter[str] = Counter()
        self._kinds: Counter[_Kind] = Counter()

    def add(self, row: FrontierRow) -> None:
        self.rows[row.id] = row
        self._keys[row.key] += 1
        self._kinds[_kind_of(row)] += 1

    def pop(self, row_id: int) -> FrontierRow:
        row = self.rows.pop(row_id)
        _take_one(self._keys, row.key)
        _take_one(self._kinds, _kind_of(row))
        return row

    def hold_up(self, row: FrontierRow) -> bool:
        """Whether a claimed row must be recorded before this one starts.

        It may be the same page, tell us that this one is a feed's entry, be a shorter route to it, or lead to likelier
        reading. Waiting makes the pages within the limits the same whichever answer comes first.
        """
        kind = _kind_of(row)
        return row.key in self._keys or any(_goes_first(other, kind) for other in self._kinds)


def _take_one(counts: Counter[T], key: T) -> None:
    counts[key] -= 1
    if not counts[key]:
        del counts[key]


def _goes_first(other: _Kind, row: _Kind) -> bool:
    if row.task == Task.SECOND_LOOK:
        return other.task != Task.SECOND_LOOK
    if other.source_id != row.source_id or row.role != "page":
        return False
    is_likelier = other.is_likely and not row.is_likely
    return is_likelier or other.role in ("root", "feed", "sitemap") or other.depth < row.depth - 1
