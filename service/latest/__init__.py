"""Latest: every entry of every source, newest first, and which of them a profile has read."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Literal

from ...common.errors import BadInput, NotFound
from ...store import entries, page_queries, ratings, sources
from ...store.database import Database
from ...store.entries import NO_SOURCE, Selection
from ...store.page_filter import PageFilter
from ..context import Context, PageRef, check_window
from .cursors import Cursor, decode
from .results import Entries, MarkedRead, UnreadCounts

RANKED_AT_ONCE = 1000
"""In order of best match, the newest this many entries come first, and then the next."""


class Latest(ABC):
    """The methods of `Profile` that list entries and keep their read state."""

    _context: Context
    id: int

    @abstractmethod
    def _changing(self) -> AbstractContextManager[Database]: ...

    @abstractmethod
    def best_match(self, page_ids: list[int]) -> list[int]: ...

    def latest(
        self,
        *,
        folder: str | None = None,
        source: str | int | None = None,
        unread: bool = False,
        order: Literal["newest", "best"] = "newest",
        limit: int = 20,
        cursor: str | None = None,
    ) -> Entries:
        """The entries of all sources, one `folder` or one `source` (its id or address), but for hidden ones.

        A `cursor` from an earlier result continues that list, and needs the same filters and order.
        """
        check_window(limit)
        if order not in ("newest", "best"):
            raise BadInput(f"The order of entries is newest or best, not {order!r}")
        db = self._context.db
        start = decode(cursor) if cursor else Cursor(entries.last_id(db))
        selection = self._select(folder, source, unread, start.up_to)
        ids, rest = self._best(selection, start, limit) if order == "best" else self._newest(selection, start, limit)
        return Entries(list(page_queries.by_id(db, ids).values()), rest.encode() if rest else None, start.up_to)

    def _newest(self, selection: Selection, start: Cursor, limit: int) -> tuple[list[int], Cursor | None]:
        found = entries.positions(self._context.db, replace(selection, after=start.after), limit + 1)
        rest = Cursor(start.up_to, found[limit - 1]) if len(found) > limit else None
        return [page for _, page in found[:limit]], rest

    def _best(self, selection: Selection, start: Cursor, limit: int) -> tuple[list[int], Cursor | None]:
        """The best of those not yet given, so that rating or reading on the way repeats and skips nothing."""
        found = entries.positions(self._context.db, replace(selection, after=start.after), RANKED_AT_ONCE + 1)
        window = {page for _, page in found[:RANKED_AT_ONCE]}
        waiting = [page for _, page in found[:RANKED_AT_ONCE] if page not in start.given]
        ids = self.best_match(waiting)[:limit]
        if len(waiting) > limit:
            return ids, start._replace(given=(start.given & window).union(ids))
        if len(found) <= RANKED_AT_ONCE:
            return ids, None
        rest = Cursor(start.up_to, found[RANKED_AT_ONCE - 1])
        if len(ids) == limit:
            return ids, rest
        more, rest = self._best(selection, rest, limit - len(ids))
        return ids + more, rest

    def unread_counts(self) -> UnreadCounts:
        db = self._context.db
        with db.read():
            counts = entries.unread_by_source(db, self._context.account, self.id)
            folders = Counter[str]()
            for row in sources.all_rows(db):
                if row.folder:
                    folders[row.folder] += counts[row.id]
        by_source = {source: count for source, count in counts.items() if source != NO_SOURCE}
        return UnreadCounts(counts.total(), by_source, dict(+folders))

    def mark_read(self, pages: Iterable[PageRef], on: bool = True) -> None:
        """Mark all of the pages as read or unread, or none of them."""
        with self._changing() as db:
            ratings.set_read(db, self.id, map(self._context.page_id, pages), on, self._context.now())

    def mark_all_read(
        self, *, folder: str | None = None, source: str | int | None = None, up_to: int | None = None
    ) -> MarkedRead:
        """Mark a list's entries as read, which teaches nothing. With the list's `up_to`, later arrivals stay unread."""
        if up_to is not None and not 0 <= up_to < 2**63:
            raise BadInput(f"{up_to} is not the `up_to` of any list")
        with self._changing() as db:
            pages = [page for _, page in entries.positions(db, self._select(folder, source, True, up_to))]
            now = self._context.now()
            ratings.set_read(db, self.id, pages, True, now)
            return MarkedRead(len(pages), entries.add_batch(db, self.id, pages, now) if pages else None)

    def undo_mark_all_read(self, undo: int) -> int:
        """Make those entries unread again, but for any read since. Returns how many that was."""
        with self._changing() as db:
            pages = entries.take_batch(db, self.id, undo) if 0 < undo < 2**63 else None
            if pages is None:
                raise NotFound("That marking has already been undone, or is too old to undo")
            ratings.set_read(db, self.id, pages, False, self._context.now())
        return len(pages)

    def _select(self, folder: str | None, source: str | int | None, unread: bool, up_to: int | None) -> Selection:
        context, chosen = self._context, self._sources_in(folder, source)
        if unread:
            with_unread = entries.unread_by_source(context.db, context.account, self.id).keys()
            chosen = with_unread if chosen is None else with_unread & chosen
        pages = PageFilter(account=context.account, profile=self.id, read=False if unread else None, hidden=False)
        return Selection(pages=pages, sources=chosen, up_to=up_to)

    def _sources_in(self, folder: str | None, source: str | int | None) -> set[int] | None:
        """The ids of the sources that the filters name, or None if there are no filters."""
        from ..sources import views

        context = self._context
        chosen = None if source is None else {views.find(context, source).id}
        if folder is None:
            return chosen
        rows = sources.all_rows(context.db)
        if not (inside := {row.id for row in rows if row.folder == folder and views.may_see(context, row)}):
            raise NotFound(f"The library has no folder {folder[:200]!r}")
        return inside if chosen is None else inside & chosen
