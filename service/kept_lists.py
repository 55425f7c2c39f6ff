"""Kept lists: the cards that a browser was shown, stored so that it can return to them and go on from them."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from ..common.errors import NotFound, StoreError
from ..store import kept_lists, page_queries
from ..store.page_filter import visible_to
from .context import MAX_LIMIT, Context
from .results import Result

MAX_LISTS = 100
"""For each profile. The one used longest ago goes first."""

MAX_CARDS = MAX_LIMIT
"""A list stops growing at this length."""

IDLE_SECONDS = 3600
"""After this long without use, a visit to a list's address gets a fresh list."""

_WRITE_PATIENCE = 0.5

Fetch = Callable[[int, str | None], Result]
"""Takes a limit and a cursor, which is None at the top. Raises `NotFound` for a cursor that has expired."""


@dataclass(slots=True)
class KeptList:
    title: str
    address: str
    """Where a fresh list of the same kind is made."""
    record: dict[str, Any]
    """The `Result` as JSON values, with each page replaced by its id."""
    id: int | None = None
    """None if the library could not be written, which must not stop anyone reading."""
    idle: bool = False

    @property
    def page_ids(self) -> list[int]:
        return [item["page"] for item in self.record["items"]]

    @property
    def cursor(self) -> str | None:
        """To the cards after the last one kept, or None at the end."""
        return self.record["next"]


class KeptLists:
    """One profile's kept lists."""

    def __init__(self, context: Context, profile_id: int) -> None:
        self._context, self._profile = context, profile_id

    def add(self, title: str, address: str, result: Result) -> KeptList:
        kept, db = KeptList(title, address, _record(result)), self._context.db
        with suppress(StoreError):
            with db.write(durable=False, patience=_WRITE_PATIENCE):
                kept_lists.trim(db, self._profile, MAX_LISTS - 1)
                added = kept_lists.add(db, self._profile, title, address, json.dumps(kept.record), self._context.now())
            kept.id = added
        return kept

    def get(self, list_id: int) -> KeptList | None:
        if not (row := kept_lists.get(self._context.db, self._profile, list_id)):
            return None
        title, address, record, used_at = row
        return KeptList(title, address, json.loads(record), list_id, self._context.now() - used_at > IDLE_SECONDS)

    def touch(self, kept: KeptList) -> None:
        """Note that someone is still reading the list."""
        self._update(kept, None)

    def extend(self, kept: KeptList, length: int, fetch: Fetch) -> None:
        """Add cards until the list has this length, or ends.

        An expired cursor, as after a restart, starts again from the top and passes over the pages already there.
        """
        items, length, before = kept.record["items"], min(length, MAX_CARDS), len(kept.page_ids)
        while len(items) < length and kept.cursor:
            try:
                result = fetch(length - len(items), kept.cursor)
            except NotFound:
                result = fetch(length, None)
            known = set(kept.page_ids)
            items += [item for item in _record(result)["items"] if result.ready and item["page"] not in known]
            kept.record["next"] = result.next
        if len(items) > before:
            self._update(kept, json.dumps(kept.record))

    def result(self, kept: KeptList, start: int, stop: int, shape: type[Result]) -> Result:
        """A run of the list's items. Pages that have gone since, or become private, are left out."""
        pages = page_queries.by_id(self._context.db, self.visible(kept.page_ids[start:stop]))
        items = [
            item | {"page": pages[item["page"]]} for item in kept.record["items"][start:stop] if item["page"] in pages
        ]
        return msgspec.convert(kept.record | {"items": items}, shape)

    def visible(self, page_ids: list[int]) -> list[int]:
        return page_queries.matching(self._context.db, visible_to(self._context.account), page_ids)

    def _update(self, kept: KeptList, record: str | None) -> None:
        db = self._context.db
        if kept.id:
            with suppress(StoreError), db.write(durable=False, patience=_WRITE_PATIENCE if record else 0):
                kept_lists.update(db, kept.id, self._context.now(), record)


def _record(result: Result) -> dict[str, Any]:
    return msgspec.to_builtins(replace(result, items=[replace(item, page=item.page.id) for item in result.items]))
