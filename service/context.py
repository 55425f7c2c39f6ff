"""What every part of a `Library` works with: the store, the index, and the account that is acting."""

from __future__ import annotations

import threading
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..common.addresses import as_typed, key_of
from ..common.errors import BadInput, Forbidden, NotFound
from ..common.records import OWNER
from ..store import page_queries, space
from ..store.database import Database
from ..store.library_file import Store

if TYPE_CHECKING:
    from ..recommender.index.index import Index
    from .lists.cursors import Cursors

MAX_LIMIT = 1000

PageRef = str | int
"""A page's address or its id."""


class Shared:
    """What all accounts of one open library have in common. The index is loaded by the first list that needs it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._lock = threading.Lock()
        self._loaded: tuple[Index, Cursors] | None = None

    def load(self) -> tuple[Index, Cursors]:
        with self._lock:
            if self._loaded is None:
                from ..recommender.index.index import Index
                from .lists.cursors import Cursors

                self._loaded = Index(self.store), Cursors()
            return self._loaded

    def close(self) -> None:
        if self._loaded:
            self._loaded[0].close()
        self.store.close()


@dataclass(frozen=True)
class Context:
    shared: Shared
    account: int

    @property
    def store(self) -> Store:
        return self.shared.store

    @property
    def db(self) -> Database:
        """This thread's connection."""
        return self.shared.store.db

    @property
    def index(self) -> Index:
        return self.shared.load()[0]

    @property
    def cursors(self) -> Cursors:
        return self.shared.load()[1]

    def now(self) -> int:
        return int(time.time())

    def require_owner(self, action: str) -> None:
        if self.account != OWNER:
            raise Forbidden(f"Only the library's owner may {action}")

    def page_id(self, page: PageRef) -> int:
        """The id of a page that this account may see. Another account's bookmark looks like no page at all."""
        if found := self.page_id_or_0(page):
            return found
        raise no_such_page(page)

    def page_id_or_0(self, page: PageRef) -> int:
        if isinstance(page, int):
            return page if 0 < page < 2**63 and page_queries.is_visible(self.db, page, self.account) else 0
        address = as_typed(page)
        # An older library may hold two pages that differ only by a referral, so the most exact key comes first.
        keys = key_of(address, fragment=True, referral=True), key_of(address, fragment=True), key_of(address)
        return next(filter(None, (page_queries.visible_id(self.db, key, self.account) for key in keys)), 0)

    def index_new_pages(self) -> None:
        """Call after storing many pages, so that the next process to make a list finds them in the index files."""
        from ..recommender.index import segments

        segments.seal_pending(self.store)
        segments.tidy(self.store)

    def free_space(self, removed: int) -> None:
        """Call after removing that many pages, to give their room on the disk back."""
        space.reclaim(self.db, removed)
        self.index_new_pages()


def no_such_page(page: PageRef) -> NotFound:
    return NotFound(f"The library has no page {page!r}", code="no_page")


def check_window(limit: int, offset: int = 0) -> None:
    if not 1 <= limit <= MAX_LIMIT:
        raise BadInput(f"The limit must be from 1 to {MAX_LIMIT:,}, not {limit}")
    if not 0 <= offset < 2**31:
        raise BadInput(f"The offset must be from 0 to {2**31 - 1:,}, not {offset}")
