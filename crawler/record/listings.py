"""Adding to the frontier what a feed or a sitemap lists, and noticing which entries have really changed."""

import re
import zlib
from collections.abc import Iterator

from ...common.addresses import key_of
from ...common.stories import digest
from ...store import frontier, rechecks
from ...store.crawl_records import FrontierRow, NewUrl, SourceRow, Task
from ...store.database import Database
from .. import schedule
from ..options import RANKS
from ..parse.entries import FeedEntry, UrlList
from ..urls import scope
from ..urls.parsed import parse
from .discovery import MAX_DISCOVERED_SITEMAPS, new_page_url, new_url, slices

MAX_SITEMAP_NESTING = 3
MIN_WHOLE_LENGTH, SURELY_WHOLE_LENGTH = 200, 1000
WAITED_FOR = 5
"""A feed's newest entries wait for their pages, however long their texts are."""

_TAG = re.compile(r"<[^<>]*>")
_CUT_OFF = re.compile(r"(\.\.\.|…|&hellip;|&#8230;|read more|continue reading|weiterlesen)", re.IGNORECASE)


def take_list(db: Database, source: SourceRow, visit: FrontierRow, url_list: UrlList, now: int) -> Iterator[int]:
    """Yields after each slice of the list, with the number of new or changed addresses in it."""
    entries = url_list.entries
    if url_list.kind == "index" and visit.depth >= MAX_SITEMAP_NESTING:
        return
    if url_list.kind == "index" and source.kind == "site":
        entries = entries[:MAX_DISCOVERED_SITEMAPS]
    listed = {entry.url for entry in entries}
    newest = {entry.url for entry in entries[:WAITED_FOR]}
    for part in slices(entries):
        urls = (_listed(db, source, visit, url_list, entry, may_wait=entry.url in newest) for entry in part)
        yield sum(_offer(db, source, url, listed, now) for url in urls if url)


def _listed(
    db: Database, source: SourceRow, visit: FrontierRow, url_list: UrlList, entry: FeedEntry, *, may_wait: bool
) -> NewUrl | None:
    url = parse(entry.url)
    if url.username or url.password:
        return None
    if url_list.kind == "index":
        # After the pages that are already listed, so that the page limit also ends the reading of sitemaps.
        return new_url(url, "sitemap", visit.depth + 1, RANKS["page"] + 2)._replace(stamp=entry.updated)
    if url_list.kind == "sitemap" or visit.role == "sitemap":
        return new_page_url(url, 1)._replace(stamp=entry.updated) if scope.in_scope(url, source.scope) else None
    key, entry = _entry_key(db, source, entry)
    text = " ".join(_TAG.sub(" ", entry.html).split())
    task = _first_task(source, text, may_wait=may_wait) if entry.has_own_page else Task.FETCH
    return NewUrl(
        key,
        entry.url,
        url.host,
        "entry",
        1,
        RANKS["feed" if task == Task.FEED_FIRST else "entry"],
        entry.guid,
        _stamp(entry, text),
        entry.packed(),
        _identity(key, entry, text),
        task,
    )


def _first_task(source: SourceRow, text: str, *, may_wait: bool) -> Task:
    if len(text) < MIN_WHOLE_LENGTH or _CUT_OFF.search(text[-80:]):
        return Task.FETCH
    # Under a page limit the entries must be taken in order.
    can_pass = source.kind == "feed" and source.delay != 0 and source.max_pages is None and not may_wait
    return Task.FEED_FIRST if can_pass and len(text) >= SURELY_WHOLE_LENGTH else Task.WHOLE_ENTRY


def _stamp(entry: FeedEntry, text: str) -> int:
    """The low half is a hash of all that the feed says of an entry, and the high half of its words alone."""
    if entry.has_own_page:
        # Counts of comments and votes change all the time, and are no reason to fetch again.
        markup, text = re.sub("[0-9]+", "", entry.html), re.sub("[0-9]+", "", text)
    else:
        markup = f"section {entry.html}"
    said = zlib.crc32(f"{entry.title} {entry.updated} {markup}".encode(errors="replace"))
    return zlib.crc32(f"{entry.title} {text}".encode(errors="replace")) >> 1 << 32 | said


def _identity(key: str, entry: FeedEntry, text: str) -> int | None:
    """What stays the same when a feed gives an entry a new GUID, or its link a new token, on every fetch."""
    if not entry.has_own_page:
        return digest(f"{key.partition('#')[0]} {entry.title} {text or entry.html}")
    if "?" in key and (text or entry.published or entry.guid):
        stable = entry.guid if entry.guid and entry.guid != entry.url else entry.published
        return digest(f"{key.partition('?')[0]} {entry.title} {text} {stable}")
    return None


def _entry_key(db: Database, source: SourceRow, entry: FeedEntry) -> tuple[str, FeedEntry]:
    """A fragment is noise until a second one shows that the feed's items are sections of one page."""
    key, exact = key_of(entry.url), key_of(entry.url, fragment=True)
    if key == exact:
        return key, entry
    if frontier.by_key(db, source.id, exact):
        return exact, entry._replace(has_own_page=False)
    known = frontier.by_key(db, source.id, key)
    if known and key_of(known.url, fragment=True) == exact:
        return key, entry
    if known and "#" in known.url and (known.guid != entry.guid or not entry.guid):
        entry = entry._replace(has_own_page=False)
    return key if entry.has_own_page else exact, entry


def _offer(db: Database, source: SourceRow, url: NewUrl, listed: set[str], now: int) -> bool:
    """Queue a listed address if it is new, or if what is said about it has changed."""
    known = frontier.by_key(db, source.id, url.key)
    if known is None:
        same = frontier.by_identity(db, source.id, url.identity) if url.identity else []
        is_renamed = any(earlier.url not in listed for earlier in same)
        return not is_renamed and bool(frontier.add(db, source.id, [url]))
    is_upgrade = (known.role, url.role) == ("page", "entry")
    if url.stamp is None or url.stamp == known.stamp or not (known.role == url.role or is_upgrade):
        return False
    frontier.update(db, known.id, role=url.role, guid=url.guid, stamp=url.stamp, identity=url.identity)
    if known.stamp is None:
        if known.page_id is None:
            rechecks.announced(db, known.id, url, None)
        return False
    wait = schedule.quiet_wait(known.false_alarms, reworded=url.stamp >> 32 != known.stamp >> 32)
    not_before = (known.tried_at or 0) + wait
    rechecks.announced(db, known.id, url, not_before if wait and not_before > now else None)
    return True
