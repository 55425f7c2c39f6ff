"""RSS, Atom and JSON Feed, as entries that each have an address of their own."""

import hashlib
import json
from collections import Counter
from typing import Any

from ...common.addresses import key_of, parse
from ...common.errors import BadInput, TooLarge
from ..urls.scope import is_home
from ..urls.targets import unwrapped
from . import json_entries, xml_entries, xmltree
from .aggregators import with_real_target
from .entries import FeedEntry, UrlList
from .feed_fields import one_line
from .xml_entries import Channel, Fields
from .xmltree import name_of

MAX_ENTRIES = 10_000
MAX_GUID_LENGTH, MAX_HTML_LENGTH = 500, 1_000_000


def read_xml_feed(text: str, url: str) -> UrlList:
    root = xmltree.parse(text)
    channel = next((child for child in root if name_of(child) == "channel"), root)
    # RSS 1.0 has its items beside the channel, and an Atom document may be a single entry.
    children = [root] if name_of(root) == "entry" else [*root, *(channel if channel is not root else ())]
    _check_count(items := [child for child in children if name_of(child) in ("item", "entry")])
    fields = Channel(channel, url)
    entries = [xml_entries.read_entry(Fields(item, url), fields) for item in items]
    return UrlList("feed", _addressed(entries, url), fields.title)


def read_json_feed(text: str, url: str) -> UrlList | None:
    """None unless the text is a JSON Feed."""
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
    if not isinstance(feed, dict) or not isinstance(items := feed.get("items"), list):
        return None
    _check_count(items)
    entries = _addressed([json_entries.read_entry(item, feed, url) for item in items if isinstance(item, dict)], url)
    is_feed = entries or "jsonfeed" in json_entries.field(feed, "version")
    return UrlList("feed", entries, one_line(json_entries.field(feed, "title"))) if is_feed else None


def _check_count(items: list[Any]) -> None:
    if len(items) > MAX_ENTRIES:
        raise TooLarge(f"The feed has more than {MAX_ENTRIES:,} entries")


def _at_target(entry: FeedEntry, feed_url: str) -> FeedEntry:
    """The entry at the page that it leads to, or with no address if its link is only the feed or its own recording."""
    entry = entry._replace(html=entry.html[:MAX_HTML_LENGTH])
    recording = entry.enclosure.url if entry.enclosure and entry.enclosure.type != "text/html" else None
    if not entry.url or entry.url == recording or key_of(entry.url) == key_of(feed_url):
        return entry._replace(url="")
    entry = with_real_target(entry._replace(url=unwrapped(entry.url)))
    is_own_section = entry.comments_url and key_of(entry.comments_url) == key_of(entry.url)
    return entry._replace(comments_url=None) if is_own_section else entry


def _addressed(entries: list[FeedEntry], feed_url: str) -> list[FeedEntry]:
    """The entries, newest first, each at a different address. A GUID that two of them share identifies neither."""
    entries = [_at_target(entry, feed_url) for entry in entries]
    entries = [entry for entry in entries if entry.url or entry.title or entry.html]
    guids = Counter(entry.guid for entry in entries)
    recordings = Counter(key_of(entry.enclosure.url) for entry in entries if entry.enclosure)
    keys = [entry.url and key_of(entry.url, fragment=True) for entry in entries]
    titles: dict[str, set[str]] = {}
    for key, entry in zip(keys, entries, strict=True):
        titles.setdefault(key, set()).add(entry.title or entry.html)
    sections = Counter(key.partition("#")[0] for key in titles)
    found: dict[str, FeedEntry] = {}
    for key, entry in zip(keys, entries, strict=True):
        entry = entry._replace(guid=entry.guid[:MAX_GUID_LENGTH] if entry.guid and guids[entry.guid] == 1 else None)
        episode = entry.enclosure.url if entry.enclosure and recordings[key_of(entry.enclosure.url)] == 1 else None
        if episode and key and is_home(entry.url):
            key = ""
        # Two titles at one address are a corrected headline. More, or a home page's, are items with no page.
        is_shared = key and len(titles[key]) > (1 if episode or is_home(entry.url) else 2)
        if not key or (is_shared and not entry.comments_url):
            has_password = episode and "@" in episode.split("/")[2]
            entry = entry._replace(url=episode if episode and not has_password else _made_up(entry, feed_url))
            entry = entry._replace(has_own_page=False)
        elif "#" in key and sections[key.partition("#")[0]] > 1:
            entry = entry._replace(has_own_page=False)
        try:
            found.setdefault(key_of(entry.url, fragment=not entry.has_own_page), entry)
        except BadInput:
            continue
    return sorted(found.values(), key=lambda entry: -(entry.published or 0))


def _made_up(entry: FeedEntry, feed_url: str) -> str:
    """Every account sees a page's address, so the feed's path and query, which may hold its secret, are left out."""
    feed, page = parse(feed_url), entry.url.partition("#")[0]
    identity = ("" if page else feed.pathname) + (entry.guid or entry.title or entry.html)
    name = hashlib.sha1(identity.encode(), usedforsecurity=False).hexdigest()[:12]
    return f"{page or feed.origin + '/'}#item-{name}"
