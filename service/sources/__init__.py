"""The sites, feeds and sitemaps that the library follows."""

from __future__ import annotations

import builtins
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from ...common.addresses import as_typed, key_of, parse
from ...common.dates import moment
from ...common.errors import BadInput, NotFound, TooLarge
from ...common.records import LIKE, OWNER, Predetermined
from ...crawler import options as policy
from ...crawler.schedule import DAY, next_tick
from ...crawler.urls import safety
from ...store import frontier, hosts, pages, sources
from ...store import predetermined as tables
from ...store.crawl_records import SourceRow
from ..context import Context, check_window
from ..source_records import Added, Progress, Source, Summary
from . import crawling

if TYPE_CHECKING:
    from .background import Background

MAX_ADDED = 10_000
MAX_TITLE_LENGTH = 300
MAX_AGE_DAYS = 36_500
_REMOVED_AT_ONCE = 25

SourceRef = str | int
"""A source's address or its id."""


class Sources:
    def __init__(self, context: Context) -> None:
        self._context = context

    def add(
        self,
        urls: str | Iterable[str],
        *,
        depth: int | None = None,
        max_pages: int | None = None,
        delay: float | None = None,
        schedule: str | None = None,
        predetermined: bool = False,
        allow_private: bool = False,
        title: str | None = None,
    ) -> builtins.list[Added]:
        """Follow all of the addresses or none, without fetching. A known one takes the options that are given."""
        self._context.require_owner("add sources")
        addresses = [as_typed(url) for url in ([urls] if isinstance(urls, str) else urls)]
        if len(addresses) > MAX_ADDED:
            raise TooLarge(f"At most {MAX_ADDED:,} sources may be added at once")
        options = self._checked(depth, max_pages, delay, schedule)
        options |= {"predetermined": predetermined or None, "allow_private": allow_private or None}
        options["title"] = " ".join((title or "").split())[:MAX_TITLE_LENGTH] or None
        given = {name: value for name, value in options.items() if value is not None}
        with self._context.db.write():
            stored = [self._add(address, given) for address in addresses]
            return [Added(self._describe(row) if new else self.get(row.id), new) for row, new in stored]

    def configure(
        self,
        source: SourceRef,
        *,
        depth: int | None = None,
        max_pages: int | None = None,
        delay: float | None = None,
        schedule: str | None = None,
        predetermined: bool = False,
        allow_private: bool | None = None,
    ) -> Source:
        """Set all of a source's options, so that one left out returns to its default. `allow_private` is then kept."""
        self._context.require_owner("change sources")
        options = self._checked(depth, max_pages, delay, schedule) | {"predetermined": predetermined}
        options |= {} if allow_private is None else {"allow_private": allow_private}
        with self._context.db.write():
            self._change(row := self._row(source), options)
            return self.get(row.id)

    def _checked(
        self, depth: int | None, max_pages: int | None, delay: float | None, schedule: str | None
    ) -> dict[str, Any]:
        policy.check_options(depth, max_pages, delay)
        if schedule := " ".join((schedule or "").split()):
            next_tick(schedule, self._context.now())
        return {"depth": depth, "max_pages": max_pages, "delay": delay, "schedule": schedule or None}

    def _add(self, address: str, options: dict[str, Any]) -> tuple[SourceRow, bool]:
        db, key = self._context.db, key_of(address)
        known = sources.id_of(db, key)
        source = self._row(known or sources.insert(db, address, key))
        # Another spelling of a failing address may be the cure: HTTPS, say, or a new password.
        respelt = source.error and key == key_of(source.url)
        self._change(source, options | {"url": address} if respelt else options)
        return source, known is None

    def _change(self, source: SourceRow, options: dict[str, Any]) -> None:
        db = self._context.db
        changes = {name: value for name, value in options.items() if getattr(source, name) != value}
        sources.update(db, source, **changes)
        if not source.allow_private and safety.is_private_name(host := parse(source.url).hostname):
            raise BadInput(f"{host} is a private address", code="private_address")
        if "predetermined" in changes and not source.predetermined:
            sources.unname_pages(db, source.id)
        if changes.keys() - {"title"}:
            sources.update(db, source, due_at=0)
        if changes.keys() - {"title", "schedule", "delay"}:
            entries = frontier.forget(db, source.id)
            sources.update(db, source, spent=0, kind=None, scope=None)
            if source.predetermined:
                tables.move(db, filter(None, [pages.id_of(db, key_of(source.url)), *entries]), Predetermined.NAMED)

    def list(self) -> builtins.list[Source]:
        with self._context.db.read():
            return self._with_counts(list(filter(self._may_see, sources.all_rows(self._context.db))))

    def get(self, source: SourceRef) -> Source:
        with self._context.db.read():
            row = self._row(source)
            return self._with_counts([row], row.id)[0]

    def problems(self, source: SourceRef, *, limit: int = 100) -> builtins.list[tuple[str, str]]:
        """The source's addresses that gave no page, each with the reason, the latest first."""
        check_window(limit)
        row = self._row(source)
        return [(self._shown(url, row), reason) for url, reason in frontier.problems(self._context.db, row.id, limit)]

    def pause(self, source: SourceRef) -> Source:
        return self._set_paused(source, True)

    def resume(self, source: SourceRef) -> Source:
        return self._set_paused(source, False)

    def _set_paused(self, source: SourceRef, paused: bool) -> Source:
        self._context.require_owner("pause or resume sources")
        with self._context.db.write():
            sources.update(self._context.db, self._row(source), paused=paused)
            return self.get(source)

    def share(self, source: SourceRef, on: bool = True) -> Source:
        """Let members see a source and its pages, or stop that. One whose address has a key starts private."""
        self._context.require_owner("share sources")
        with self._context.db.write():
            sources.update(self._context.db, self._row(source), private=not on)
            return self.get(source)

    def remove(self, source: SourceRef, *, keep_pages: bool = False) -> int:
        """Stop following a source, and say how many of its pages went with it. Rated and saved pages always stay."""
        self._context.require_owner("remove sources")
        db = self._context.db
        with db.write():
            row = self._row(source)
            if row.predetermined:
                sources.unname_pages(db, row.id)
            orphans = sources.release_pages(db, row.id)
            sources.delete(db, row.id)
        return 0 if keep_pages else self._remove_pages(orphans)

    def prune(self, older_than_days: float) -> int:
        """Remove old pages, and say how many. Rated, saved and named pages stay, and so do bookmarks."""
        self._context.require_owner("prune pages")
        if not 0 <= older_than_days <= MAX_AGE_DAYS:
            raise BadInput(f"The age must be from 0 to {MAX_AGE_DAYS:,} days, not {older_than_days}")
        cutoff = self._context.now() + 1 - int(older_than_days * DAY)
        return self._remove_pages(sources.older_pages(self._context.db, cutoff))

    def _remove_pages(self, page_ids: builtins.list[int]) -> int:
        """In short transactions with gaps between them, so that a rating never waits long."""
        db, removed = self._context.db, 0
        for start in range(0, len(page_ids), _REMOVED_AT_ONCE):
            batch = page_ids[start : start + _REMOVED_AT_ONCE]
            with db.write(durable=False):
                frontier.retire(db, batch)
                removed += pages.remove(db, batch)
            time.sleep(0.002)
        return removed

    def crawl_soon(self, source: SourceRef | None = None) -> None:
        """Make one source due, or all that are not paused. A running server checks it within a second or two."""
        self._context.require_owner("start a crawl")
        db = self._context.db
        with db.write():
            rows = sources.all_rows(db) if source is None else [self._row(source)]
            sources.make_due(db, None if source is None else rows[0].id)
            for row in rows:
                if row.error:
                    hosts.forget_robots(db, parse(row.url).origin)

    def crawl(
        self,
        *,
        everything: bool = False,
        cluster: str | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Summary:
        """Fetch what is due, or `everything`. If another process is crawling, wait until it has done that work."""
        self._context.require_owner("start a crawl")
        return crawling.crawl(self._context, everything, cluster, on_progress)

    def progress(self) -> Progress:
        return crawling.progress(self._context.db, self._context.now())

    def start_background(self) -> Background:
        """Crawl whatever comes due, at low priority, until `stop()` is called on what this returns."""
        self._context.require_owner("start a crawl")
        from .background import Background

        return Background(self._context)

    def _row(self, source: SourceRef) -> SourceRow:
        db = self._context.db
        source_id = source if isinstance(source, int) else sources.id_of(db, key_of(as_typed(source)))
        if (row := source_id and 0 < source_id < 2**63 and sources.get(db, source_id)) and self._may_see(row):
            return row
        raise NotFound(f"The library has no source {source!r}")

    def _may_see(self, source: SourceRow) -> bool:
        return self._context.account == OWNER or not source.private

    def _shown(self, address: str, source: SourceRow) -> str:
        """A private feed's key may be anywhere in its address, so a member sees no query, and no feed's path."""
        if self._context.account == OWNER:
            return address
        url = parse(address)
        may_be_feed = source.kind not in ("site", "page") and url.pathname == parse(source.url).pathname
        return url.origin + ("/" if may_be_feed else url.pathname)

    def _with_counts(self, rows: builtins.list[SourceRow], only: int | None = None) -> builtins.list[Source]:
        db = self._context.db
        articles, problems = sources.page_counts(db, only), frontier.problem_counts(db)
        ratings, waiting = sources.rating_counts(db, self._context.account, LIKE), frontier.waiting(db)
        return [
            self._describe(
                row,
                (articles.get(row.id, 0), *ratings.get(row.id, (0, 0)), problems.get(row.id, 0)),
                waiting[row.id][1] if row.id in waiting else None,
            )
            for row in rows
        ]

    def _describe(
        self, row: SourceRow, counts: tuple[int, int, int, int] = (0, 0, 0, 0), retry_at: int | None = None
    ) -> Source:
        next_crawl = max(min(row.due_at, retry_at or row.due_at), self._context.now())
        return Source(
            row.id,
            self._shown(row.url, row),
            row.title,
            row.kind,
            None if row.paused else moment(next_crawl),
            None if row.last_success is None else moment(row.last_success),
            row.error,
            *counts,
            bool(row.paused),
            row.depth,
            row.max_pages,
            row.delay,
            row.schedule,
            bool(row.predetermined),
            bool(row.allow_private),
            bool(row.private),
        )
