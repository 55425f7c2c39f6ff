"""The sites, feeds and sitemaps that the library follows."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from ...common.addresses import as_typed, parse
from ...common.errors import NotFound, TooLarge
from ...store import frontier, hosts, imports, sources
from ...store.crawl_records import SourceRow
from ..context import Context, check_window
from ..source_records import Added, Progress, Source, SourceLabel, Summary
from . import crawling, removal, settings, views
from .views import SourceRef

if TYPE_CHECKING:
    from ..background import Background

MAX_ADDED = 10_000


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
        user_agent: str | None = None,
        predetermined: bool = False,
        allow_private: bool = False,
        title: str | None = None,
        folder: str | None = None,
        update: bool = True,
    ) -> builtins.list[Added]:
        """Follow all of the addresses or none, without fetching.

        A source that is already followed takes the options that are given, unless `update` is false.
        """
        context = self._context
        context.require_owner("add sources")
        addresses = [as_typed(url) for url in ([urls] if isinstance(urls, str) else urls)]
        if len(addresses) > MAX_ADDED:
            raise TooLarge(f"At most {MAX_ADDED:,} sources may be added at once")
        options = settings.checked(context.now(), depth, max_pages, delay, schedule, user_agent)
        options |= {"predetermined": predetermined or None, "allow_private": allow_private or None}
        options |= {"title": settings.clean_title(title), "folder": settings.clean_folder(folder)}
        given = {name: value for name, value in options.items() if value is not None}
        with context.db.write():
            stored = [self._add(address, given, update) for address in addresses]
        if all(new for _, new in stored):
            return [Added(views.describe(context, row), True) for row, _ in stored]
        described = views.with_counts(context, [row for row, _ in stored])
        return [Added(source, new) for source, (_, new) in zip(described, stored, strict=True)]

    def _add(self, address: str, options: dict[str, Any], update: bool) -> tuple[SourceRow, bool]:
        db, key = self._context.db, sources.key_for(address)
        known = sources.id_of(db, key)
        row = self._row(known or sources.insert(db, address, key))
        if update or not known:
            # Another spelling of a failing address may be the cure: HTTPS, say, or a new password.
            is_respelt = row.error and key == sources.key_for(row.url)
            settings.apply(db, row, options | {"url": address} if is_respelt else options)
        if known:
            imports.disown_source(db, known)
        return row, not known

    def configure(
        self,
        source: SourceRef,
        *,
        depth: int | None = None,
        max_pages: int | None = None,
        delay: float | None = None,
        schedule: str | None = None,
        user_agent: str | None = None,
        predetermined: bool = False,
        allow_private: bool | None = None,
    ) -> Source:
        """Set all of a source's options, so that one left out returns to its default. `allow_private` is then kept."""
        self._context.require_owner("change sources")
        options = settings.checked(self._context.now(), depth, max_pages, delay, schedule, user_agent)
        options["predetermined"] = predetermined
        if allow_private is not None:
            options["allow_private"] = allow_private
        with self._context.db.write():
            settings.apply(self._context.db, row := self._row(source), options)
        return self.get(row.id)

    def list(self) -> builtins.list[Source]:
        return views.with_counts(self._context, self._visible_rows())

    def labels(self) -> builtins.list[SourceLabel]:
        """Each source's id, name and folder. It is quick, since nothing is counted."""
        described = (views.describe(self._context, row) for row in self._visible_rows())
        return [SourceLabel(source.id, source.name, source.folder) for source in described]

    def get(self, source: SourceRef) -> Source:
        return views.with_counts(self._context, [self._row(source)])[0]

    def problems(self, source: SourceRef, *, limit: int = 100) -> builtins.list[tuple[str, str]]:
        """The source's addresses that gave no page, each with the reason, the latest first."""
        check_window(limit)
        row = self._row(source)
        found = frontier.problems(self._context.db, row.id, limit)
        return [(views.shown_address(self._context, url, row), reason) for url, reason in found]

    def pause(self, source: SourceRef) -> Source:
        return self._set("pause or resume sources", source, paused=True)

    def resume(self, source: SourceRef) -> Source:
        return self._set("pause or resume sources", source, paused=False)

    def share(self, source: SourceRef, on: bool = True) -> Source:
        """Let members see a source and its pages, or stop that. One whose address has a key starts private."""
        return self._set("share sources", source, private=not on)

    def rename(self, source: SourceRef, title: str | None) -> Source:
        """Choose a source's name. With none, it goes by its own again."""
        self._context.require_owner("rename sources")
        return self._set("rename sources", source, title=settings.clean_title(title) or self._row(source).own_title)

    def move(self, source: SourceRef, folder: str | None) -> Source:
        """Put a source in a folder, or in none. A folder exists for as long as it has a source."""
        return self._set("move sources", source, folder=settings.clean_folder(folder))

    def _set(self, action: str, source: SourceRef, **values: Any) -> Source:
        self._context.require_owner(action)
        with self._context.db.write():
            sources.update(self._context.db, row := self._row(source), **values)
        return self.get(row.id)

    def folders(self) -> builtins.list[str]:
        """The names of the folders, in alphabetical order."""
        names = {row.folder for row in self._visible_rows() if row.folder}
        return sorted(names, key=lambda name: (name.casefold(), name))

    def rename_folder(self, folder: str, name: str | None) -> None:
        """Move all of a folder's sources into another, or into none."""
        self._context.require_owner("rename folders")
        with self._context.db.write():
            if not sources.rename_folder(self._context.db, settings.clean_folder(folder), settings.clean_folder(name)):
                raise NotFound(f"The library has no folder {folder[:200]!r}")

    def remove(self, source: SourceRef, *, keep_pages: bool = False) -> int:
        """Stop following a source, and say how many of its pages went with it. Rated, saved and hidden ones stay."""
        self._context.require_owner("remove sources")
        db = self._context.db
        with db.write():
            row = self._row(source)
            if row.predetermined:
                sources.unname_pages(db, row.id)
            orphans = sources.release_pages(db, row.id)
            sources.delete(db, row.id)
        return 0 if keep_pages else removal.remove_pages(self._context, orphans)

    def prune(self, older_than_days: float, *, dry_run: bool = False) -> int:
        """Remove old pages and say how many, or with `dry_run` only count them.

        Rated, saved, hidden and named pages stay, and so do bookmarks.
        """
        self._context.require_owner("prune pages")
        old = removal.old_pages(self._context.db, older_than_days, self._context.now())
        return len(old) if dry_run else removal.remove_pages(self._context, old)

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
        from ..background import Background
        from .scheduled import CRAWL

        return Background(self._context, [CRAWL])

    def _row(self, source: SourceRef) -> SourceRow:
        return views.find(self._context, source)

    def _visible_rows(self) -> builtins.list[SourceRow]:
        return [row for row in sources.all_rows(self._context.db) if views.may_see(self._context, row)]
