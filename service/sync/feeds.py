"""The feeds that a reader app is shown, and the changes that it may make to them."""

from collections.abc import Collection
from functools import cached_property

from ...common.addresses import parse
from ...common.errors import BadInput, NotFound
from ...store import entries, sources
from ...store.crawl_records import SourceRow
from ...store.entries import NO_SOURCE, Selection
from ...store.page_filter import PageFilter
from ..context import Context
from ..exports.daily_picks import title_of_picks
from ..profiles import Profile
from ..sources import Sources, settings, views
from .records import NO_FOLDER, OWN_FOLDER, Feed, FeedId, OwnFeed


class Feeds:
    def __init__(self, context: Context, profile: Profile, home: str) -> None:
        self._context, self._profile, self._home = context, profile, home

    @cached_property
    def sources(self) -> dict[int, SourceRow]:
        """The sources that the account may see, by id."""
        return {row.id: row for row in sources.all_rows(self._context.db) if views.may_see(self._context, row)}

    def all(self) -> list[Feed]:
        """The picks, then the saved pages if there are any without a source, then the sources."""
        pages = PageFilter(account=self._context.account, bookmarks=True, kind=None, profile=self._profile.id)
        any_saved = entries.positions(self._context.db, Selection(pages=pages, sources=[NO_SOURCE], saved=True), 1)
        own = list(OwnFeed) if any_saved else [OwnFeed.PICKS]
        return [self.get(feed) for feed in (*own, *self.sources)]

    def get(self, feed: FeedId | str) -> Feed:
        """By its id, or by its source's address."""
        if isinstance(feed, str) and feed in list(OwnFeed):
            title = title_of_picks(self._profile) if feed == OwnFeed.PICKS else "Saved pages"
            return Feed(OwnFeed(feed), title, OWN_FOLDER, f"{self._home}reader/atom/feed/{feed}", self._home)
        row = (isinstance(feed, int) and self.sources.get(feed)) or views.find(self._context, feed)
        address = views.shown_address(self._context, row.url, row)
        url = parse(address)
        return Feed(row.id, row.title or url.hostname, row.folder or NO_FOLDER, address, f"{url.origin}/")

    def subscribe(
        self, addresses: list[str], *, title: str | None = None, folder: str | None = None, allow_private: bool = False
    ) -> list[Feed]:
        added = Sources(self._context).add(addresses, title=title, folder=_stored(folder), allow_private=allow_private)
        return [self.get(one.source.id) for one in added]

    def unsubscribe(self, feeds: Collection[FeedId]) -> None:
        for row in self._changeable(feeds):
            Sources(self._context).remove(row.id)

    def edit(self, feeds: Collection[FeedId], *, title: str | None, into: str | None, out_of: str | None) -> None:
        """Rename feeds, move them `into` a folder, or take them `out_of` one that they are in."""
        db, title = self._context.db, settings.clean_title(title)
        with db.write():
            for row in self._changeable(feeds):
                if into or (out_of and out_of == row.folder):
                    sources.update(db, row, folder=_stored(into))
                if title:
                    sources.update(db, row, title=title)

    def empty_folder(self, folder: str, into: str | None) -> None:
        """Move a folder's sources into another, or into none. Apps also remove folders that they have emptied."""
        inside = [row.id for row in self.sources.values() if (row.folder or NO_FOLDER) == folder]
        self.edit(inside, title=None, into=into or NO_FOLDER, out_of=None)
        if into and not inside:
            raise NotFound(f"The library has no folder {folder[:200]!r}")

    def _changeable(self, feeds: Collection[FeedId]) -> list[SourceRow]:
        self._context.require_owner("change sources")
        if any(isinstance(feed, OwnFeed) for feed in feeds):
            raise BadInput("Likelier's own feeds cannot be changed")
        return [views.find(self._context, feed) for feed in dict.fromkeys(feeds)]


def _stored(folder: str | None) -> str | None:
    return None if folder == NO_FOLDER else settings.clean_folder(folder)
