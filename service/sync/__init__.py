"""A profile as a reader app sees it: feeds of items, each read or not and starred or not.

The feeds are the sources, the daily picks, and the saved pages that have no source. An entry's item has its page's id.
A pick is an item of its own, whose state is that of its page. A star is a save.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, cached_property

from ...common.errors import NotFound, TooLarge
from ...store import entries, page_queries, picks, ratings
from ...store.entries import NO_SOURCE, Position, Selection
from ...store.page_filter import visible_to
from ...store.picks import Pick
from ..context import Context
from ..exports.daily_picks import recent_picks
from ..exports.feed_items import FeedItems
from ..profiles import Profile
from .feeds import Feeds
from .records import Feed, FeedCount, OwnFeed, Stream, SyncItem
from .unread_cache import unread_positions

MAX_ITEMS = 1000
"""How many items can be fetched at once."""

MAX_MARKED = 10_000

_PICK_IDS = 2**40  # Added to a pick's id, which puts it above any page's.


class Sync:
    """Made for one request. `home` is the web app's address."""

    def __init__(self, context: Context, profile: Profile, home: str) -> None:
        self._context, self._profile, self._home = context, profile, home.rstrip("/") + "/"
        self._visible = replace(visible_to(context.account), profile=profile.id)
        self.feeds = Feeds(context, profile, self._home)

    def last_id(self) -> int:
        """Pass it to `mark_all_read` later, so that what has arrived since stays unread."""
        return entries.last_id(self._context.db)

    def item_ids(self, stream: Stream, limit: int | None = None) -> list[Position]:
        """The date and id of the stream's first items, in its order."""
        found: list[Position] = []
        for selection in self._selections(stream):
            if stream.read is False and selection.saved is None:
                found += unread_positions(self._context.store, selection, limit or -1)
            else:
                found += entries.positions(self._context.db, selection, limit or -1)
        found += (Position(pick.date, _PICK_IDS + pick.id) for pick in self._picks_in(stream))
        return sorted(found, reverse=not stream.oldest_first)[:limit]

    def _selections(self, stream: Stream) -> list[Selection]:
        """The queries for all of a stream's items but its picks."""
        if (feeds := stream.feeds) is None:
            feeds = [*self.feeds.sources, OwnFeed.SAVED] if stream.starred else self.feeds.sources
        chosen = {feed for feed in feeds if feed in self.feeds.sources}
        common = Selection(
            pages=replace(self._visible, read=stream.read, before=stream.before),
            arrived_since=stream.arrived_since,
            after=stream.after,
            oldest_first=stream.oldest_first,
            saved=stream.starred,
        )
        saved = [NO_SOURCE] if OwnFeed.SAVED in feeds and stream.starred is not False else []
        if stream.starred:
            return [replace(common, sources=[*chosen, *saved])]
        if stream.read is False:
            chosen &= self._unread_by_source.keys()
        listed = replace(common.pages, bookmarks=False, hidden=False)
        selections = [replace(common, pages=listed, sources=chosen, sites=chosen & self._sites)] if chosen else []
        return [*selections, replace(common, sources=saved, saved=True)] if saved else selections

    @cached_property
    def _sites(self) -> set[int]:
        """The sources that are not feeds. All that a site has ever published would flood an app."""
        return {row.id for row in self.feeds.sources.values() if row.kind != "feed"}

    @cached_property
    def _unread_by_source(self) -> dict[int, int]:
        return entries.unread_by_source(self._context.db, self._context.account, self._profile.id)

    def _picks_in(self, stream: Stream) -> list[Pick]:
        if stream.feeds is not None and OwnFeed.PICKS not in stream.feeds:
            return []
        recent = recent_picks(self._context, self._profile)
        states = ratings.user_states(self._context.db, self._profile.id, [pick.page_id for pick in recent])

        def belongs(pick: Pick) -> bool:
            state, position = states[pick.page_id], Position(pick.date, _PICK_IDS + pick.id)
            return (
                stream.read in (None, state.read)
                and stream.starred in (None, state.saved)
                and (stream.arrived_since is None or pick.picked_at >= stream.arrived_since)
                and (stream.before is None or pick.date < stream.before)
                and (not stream.after or (position > stream.after if stream.oldest_first else position < stream.after))
            )

        return list(filter(belongs, recent))

    def items(self, ids: Sequence[int]) -> list[SyncItem]:
        """Those of the items that exist and that the account may see, in the order asked for."""
        if len(ids) > MAX_ITEMS:
            raise TooLarge(f"At most {MAX_ITEMS:,} items can be fetched at once")
        maker, found = FeedItems(self._context, self._profile, self._home), []
        with self._context.db.read():
            page_ids, picked = self._resolve(ids)
            pages = maker.pages(set(page_ids.values()))
            states = self._profile.user_states(pages.values())
        feed_of, sources = cache(self.feeds.get), self.feeds.sources
        for item_id in dict.fromkeys(item_id for item_id in ids if item_id in page_ids):
            page = pages[page_ids[item_id]]
            if pick := picked.get(item_id):
                feed, item = feed_of(OwnFeed.PICKS), maker.pick(pick, page)
            else:
                feed, item = feed_of(page.source_id if page.source_id in sources else OwnFeed.SAVED), maker.entry(page)
            found.append(SyncItem(item_id, feed, item, states[page.id].read, states[page.id].saved))
        return found

    def _resolve(self, ids: Collection[int]) -> tuple[dict[int, int], dict[int, Pick]]:
        """The page of each item that the account may see, and the picks among those, both by item id."""
        db = self._context.db
        picked = picks.by_id(db, self._visible, [item - _PICK_IDS for item in ids if item > _PICK_IDS])
        picked = {_PICK_IDS + pick.id: pick for pick in picked.values()}
        pages = {page: page for page in page_queries.matching(db, self._visible, ids)}
        return pages | {item: pick.page_id for item, pick in picked.items()}, picked

    def unread_counts(self) -> dict[Feed, FeedCount]:
        db, unread = self._context.db, dict(self._unread_by_source)
        for selection in self._selections(Stream(feeds=self._sites, read=False)):
            unread |= dict.fromkeys(selection.sites, 0) | entries.count_by_source(db, selection)
        newest, counts = entries.newest_dates(db, self.feeds.sources), {}
        for feed in self.feeds.all():
            if isinstance(feed.id, int):
                counts[feed] = FeedCount(unread.get(feed.id, 0), newest[feed.id])
            else:
                own = self.item_ids(Stream(feeds=[feed.id], read=False))
                counts[feed] = FeedCount(len(own), own[0].date if own else 0)
        return counts

    def mark(self, ids: Collection[int], *, read: bool | None = None, starred: bool | None = None) -> None:
        """Change all of the items or none. Being marked read is not an open, since apps mark what is scrolled past.

        An item that has since been removed is skipped, or an app would send its whole queue of changes for ever.
        """
        if len(ids) > MAX_MARKED:
            raise TooLarge(f"At most {MAX_MARKED:,} items can be marked at once")
        db = self._context.db
        with db.write():
            pages, _ = self._resolve(ids)
            missing = set(ids) - pages.keys()
            lost_picks = [item - _PICK_IDS for item in missing if item > _PICK_IDS]
            lost_pages = [item for item in missing if item <= _PICK_IDS]
            if not (entries.were_removed(db, "picks", lost_picks) and entries.were_removed(db, "pages", lost_pages)):
                raise NotFound("There is no such item, so nothing was changed")
            if read is not None:
                self._profile.mark_read(pages.values(), read)
            if starred is not None:
                for page in pages.values():
                    self._profile.mark(page, "saved", starred)

    def mark_all_read(self, stream: Stream, *, up_to: int | None = None) -> None:
        """With `up_to` from `last_id`, entries that arrived later stay unread."""
        db, unread = self._context.db, replace(stream, read=False)
        pages = [pick.page_id for pick in self._picks_in(unread)]
        with db.write():
            for selection in self._selections(unread):
                pages += (page for _, page in entries.positions(db, replace(selection, up_to=up_to)))
            ratings.set_read(db, self._profile.id, pages, True, self._context.now())
