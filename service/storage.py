"""How much room the library takes, and the setting that keeps it from growing for ever."""

from dataclasses import dataclass
from typing import Annotated

from ..common.errors import BadInput
from ..common.records import OWNER
from ..common.shapes import Json, Shaped
from ..store import features, page_queries, pruning, space
from ..store.page_filter import visible_to
from .context import Context
from .sources.removal import MAX_AGE_DAYS


@dataclass(frozen=True, slots=True)
class Usage(Shaped):
    bytes: Annotated[int, Json("On disk, with the index files.")]
    pages: int
    outdated: Annotated[int, Json("Pages whose features an earlier release made, and that upkeep has yet to renew.")]
    prune_after_days: Annotated[int | None, Json("The age at which pages are pruned each day. Null for never.")]

    @property
    def size(self) -> str:
        return _in_words(self.bytes)


def _in_words(size: int) -> str:
    return f"{size / 1e9:.2f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


class Storage:
    def __init__(self, context: Context) -> None:
        self._context = context

    def size(self) -> str:
        """As `usage().size`, without counting the pages."""
        self._context.require_owner("see the library's storage")
        return _in_words(space.bytes_used(self._context.store))

    def usage(self) -> Usage:
        self._context.require_owner("see the library's storage")
        db = self._context.db
        pages = page_queries.count(db, visible_to(OWNER))
        return Usage(space.bytes_used(self._context.store), pages, features.outdated_count(db), pruning.schedule(db)[0])

    def prune_after(self, days: int | None) -> Usage:
        """Prune pages of this age every day, or with None never. The first time is a day away, to correct a slip in."""
        self._context.require_owner("prune pages")
        if days is not None and not 1 <= days <= MAX_AGE_DAYS:
            raise BadInput(f"The age must be from 1 to {MAX_AGE_DAYS:,} days, not {days}")
        with self._context.db.write():
            pruning.set_schedule(self._context.db, days, self._context.now())
        return self.usage()
