"""The library at one moment. It never changes, so requests share it without locks.

A page's `row` is its place among the snapshot's pages in order of id, which makes row order a stable tie-break.
"""

import weakref
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ...common.features import COLUMNS, WIDTH
from ...common.records import OWNER, PUBLIC
from .block import LAYOUT, Block, Kind
from .parallel import together
from .sentences import Sentences

T = TypeVar("T")

_BLOCKS_WORTH_SHARING = 4


class Snapshot:
    def __init__(
        self,
        head: int,
        blocks: list[Block],
        sentences: Sentences,
        current_seqs: np.ndarray,
        previous: "Snapshot | None",
    ) -> None:
        self.head = head
        self.blocks = blocks
        self.sentences = sentences
        self._starts = np.cumsum([0, *map(len, blocks)])
        seqs, ids = (np.concatenate([getattr(block, name) for block in blocks]) for name in ("seq", "id"))
        live = np.flatnonzero(np.isin(seqs, current_seqs))
        self._places = live[np.argsort(ids[live], kind="stable")].astype(np.int32)
        self._in_order = np.array_equal(self._places, np.arange(len(ids)))
        self._columns: dict[str, np.ndarray] = {}
        self.ids = ids[self._places]
        self._row_by_id = np.full(self.ids.max(initial=0) + 2, -1, np.int32)
        self._row_by_id[self.ids] = np.arange(len(self.ids), dtype=np.int32)
        self.recommendable = self.scan(lambda block: (block.kind == Kind.ARTICLE) & (block.holder == PUBLIC))
        self._derived: dict[Callable[[Snapshot], Any], Any] = {}
        self.inherited: dict[Any, Any] = {} if previous is None else previous.inherited
        """A cache shared with earlier and later snapshots, for results that their user brings up to date by `seq`."""
        self._update_counts(previous, current_seqs)

    def _update_counts(self, previous: "Snapshot | None", current_seqs: np.ndarray) -> None:
        """Update the statistics of the recommendable pages. They are integer sums, so an update equals a rebuild."""
        self.size = int(self.recommendable.sum())
        self.document_frequency = (
            np.zeros(COLUMNS, np.int32) if previous is None else previous.document_frequency.copy()
        )
        self.embedding_sum = np.zeros(WIDTH, np.int64) if previous is None else previous.embedding_sum.copy()
        self.embedded = 0 if previous is None else previous.embedded
        seen = 0 if previous is None else previous.head
        self._add_counts(self, self.recommendable & self.scan(lambda block: block.seq > seen), 1)
        if previous is not None:
            gone = ~np.isin(previous.scan(lambda block: block.seq), current_seqs)
            self._add_counts(previous, previous.recommendable & gone, -1)

    def _add_counts(self, source: "Snapshot", which: np.ndarray, sign: int) -> None:
        chosen = np.zeros(source._starts[-1], bool)
        chosen[source._places[which]] = True
        for block, mask in zip(source.blocks, np.split(chosen, source._starts[1:-1]), strict=True):
            if mask.any():
                embedding = block.embedding if mask.all() else block.embedding[mask]
                np.add.at(self.document_frequency, block.columns[(block.weights > 0) & mask[:, None]], np.int32(sign))
                self.embedding_sum += sign * embedding.sum(axis=0, dtype=np.int32)
                self.embedded += sign * int(embedding.view(np.int64).any(axis=1).sum())

    def __len__(self) -> int:
        return len(self.ids)

    def recommendable_to(self, account: int) -> np.ndarray:
        """A mask of the articles that an account may be shown, which for all but the owner leaves out private ones."""
        return self.recommendable if account == OWNER else self.recommendable & (self.column("owner_only") == 0)

    def derived(self, make: Callable[["Snapshot"], T]) -> T:
        """What `make` gives for this snapshot, worked out once."""
        if make not in self._derived:
            # What is derived may hold on to its snapshot. A cycle would keep both until the next full collection.
            self._derived[make] = make(weakref.proxy(self))
        return self._derived[make]

    def derive_as(self, other: "Snapshot") -> None:
        """Work out now whatever was asked of another snapshot, so that no request waits for it."""
        for make in list(other._derived):
            self.derived(make)

    def rows_of(self, ids: Iterable[int] | np.ndarray) -> np.ndarray:
        """The row of each id, or -1."""
        ids = ids if isinstance(ids, np.ndarray) else np.fromiter(ids, np.int64)
        return self._row_by_id.take(ids, mode="clip")

    def mask_of(self, ids: Iterable[int] | np.ndarray) -> np.ndarray:
        mask = np.zeros(len(self) + 1, bool)
        mask[self.rows_of(ids)] = True
        return mask[:-1]

    def column(self, name: str) -> np.ndarray:
        """One field of every row."""
        if name not in self._columns:
            self._columns[name] = self._by_row([getattr(block, name) for block in self.blocks])
        return self._columns[name]

    def value(self, row: int, name: str) -> np.ndarray:
        """One field of one row."""
        place = self._places[row]
        number = self._starts.searchsorted(place, side="right") - 1
        return getattr(self.blocks[number], name)[place - self._starts[number]]

    def gather(self, rows: np.ndarray, *names: str) -> list[np.ndarray]:
        """Some fields of some rows. Ascending rows mostly lie in that order, and then take half the time."""
        order = self._places[rows].argsort()
        places = self._places[rows[order]]
        bounds = places.searchsorted(self._starts).tolist()
        fields = [np.empty((len(rows), *LAYOUT[name][1]), LAYOUT[name][0]) for name in names]
        for block, start, begin, end in zip(self.blocks, self._starts.tolist(), bounds, bounds[1:], strict=False):
            if begin < end:
                within = places[begin:end] - start
                for name, field in zip(names, fields, strict=True):
                    getattr(block, name).take(within, 0, field[begin:end], "clip")
        if (order[1:] > order[:-1]).all():
            return fields
        as_asked = np.empty_like(order)
        as_asked[order] = np.arange(len(order))
        return [field.take(as_asked, 0) for field in fields]

    def scan(self, measure: Callable[[Block], np.ndarray]) -> np.ndarray:
        """A value for every row, worked out block by block."""
        return self.scans(measure)[0]

    def scans(self, *measures: Callable[[Block], np.ndarray]) -> list[np.ndarray]:
        """Several at once. With the slowest first, the cores finish together."""
        parts = self.run(*(partial(measure, block) for measure in measures for block in self.blocks))
        count = len(self.blocks)
        return [self._by_row(parts[start : start + count]) for start in range(0, len(parts), count)]

    def run(self, *tasks: Callable[[], Any]) -> list[Any]:
        """Each task's result; from several cores, if the library is large enough for that to pay."""
        return together(tasks) if len(self.blocks) >= _BLOCKS_WORTH_SHARING else [task() for task in tasks]

    def _by_row(self, parts: list[np.ndarray]) -> np.ndarray:
        joined = np.concatenate(parts)
        return joined if self._in_order else joined.take(self._places, axis=0)
