"""Taking results out: files, backups, the secret feed, and related pages for a site's own use."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

from ...common.errors import BadInput, NotFound
from ...common.records import PUBLIC
from ...profile.formats.records import Vote
from ...store import exports, page_queries, public_feeds
from ..context import Context
from ..profiles import DEFAULT, Profiles
from ..results import Result
from .atom_feed import AtomFeed
from .atomic_write import replacing
from .opml import opml
from .ratings_csv import ratings_csv

if TYPE_CHECKING:
    from ..related_site import Related
    from ..source_records import Progress
    from ..sources import Sources


class Exports(AtomFeed):
    def sources(self) -> bytes:
        """The sources as OPML."""
        self._context.require_owner("export sources")
        return opml((source.url, source.title, source.folder) for source in self._sources().list())

    def ratings(self, profile: str = DEFAULT) -> bytes:
        """A profile's ratings as CSV, oldest first. It starts with the mark by which Excel knows UTF-8."""
        db = self._context.db
        with db.read():
            rows = exports.ratings_of(db, Profiles(self._context).get(profile).id)
            titles = page_queries.titles(db, [row[0] for row in rows])
        votes = ((*titles[page], Vote(stars, bool(imported), at)) for page, stars, imported, at in rows)
        return ratings_csv(votes).encode("utf-8-sig")

    def everything(self, out: IO[bytes]) -> None:
        """Write all that this account has, in the form that `imports.add` restores."""
        from .archive import write

        with self._context.db.read():
            write(self._context, out)

    def replacing(self, path: str | os.PathLike[str], *, private: bool = True) -> AbstractContextManager[Path]:
        """A draft file to write to, which becomes `path` only if the block ends well. Refuses the library's own."""
        return replacing(path, self._context.store.path, 0o600 if private else 0o666)

    def backup(self, path: str | os.PathLike[str]) -> None:
        """Copy the whole library, with every account, while it is in use. The copy is itself a library."""
        self._context.require_owner("make a backup")
        with self.replacing(path) as draft:
            exports.copy_to(self._context.db, draft)

    def set_public(self, source: int | str, on: bool = True) -> None:
        """Let anyone ask for the related pages within a source, given by id or address; or stop that."""
        self._context.require_owner("make a source's related pages public")
        with self._context.db.write():
            if (found := self._sources().get(source)).private and on:
                raise BadInput("The source is private, so no one else may see its pages; share it first")
            public_feeds.set_public(self._context.db, found.id, on)

    def public_sources(self) -> list[int]:
        return public_feeds.public_sources(self._context.db)

    def public_related(self, url: str, *, limit: int = 5, any_language: bool = False) -> Result:
        """Related pages within a public source. Any other page gets the answer that an unknown one does."""
        from .. import lists

        anyone = Context(self._context.shared, PUBLIC)
        with suppress(NotFound):
            page = anyone.page_id(url)
            if source := public_feeds.public_source_of(anyone.db, page):
                language = None if any_language else page_queries.by_id(anyone.db, [page])[page].language
                order = language and f"FO(language == {json.dumps(language)})"
                result = lists.related(anyone, page, limit, order, source)
                return replace(result, items=[item for item in result.items if not item.unmet], order="")
        raise NotFound("There are no related pages for this address")

    def site_related(
        self,
        site: str | os.PathLike[str],
        *,
        limit: int = 5,
        base: str = "",
        exclude: str | Iterable[str] = (),
        min_score: float | None = None,
        any_language: bool = False,
        delay: float | None = None,
        allow_private: bool = False,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Related:
        """Each page's related pages, by its path with `base` before it. The library is not changed.

        `site` is a folder of built HTML, a sitemap's file or address, or the address of a crawled source. Only a
        sitemap's pages that the library lacks are fetched. Pages that match a pattern in `exclude` are not read.
        """
        from ..related_site import Choice, Fetching, Paths, related_pages

        self._context.require_owner("work out a site's related pages")
        choice, fetching = Choice(limit, min_score, any_language), Fetching(delay, allow_private, on_progress)
        paths = Paths(base, [exclude] if isinstance(exclude, str) else exclude)
        return related_pages(self._context, os.fspath(site), choice, paths, fetching)

    def _sources(self) -> Sources:
        from ..sources import Sources

        return Sources(self._context)
