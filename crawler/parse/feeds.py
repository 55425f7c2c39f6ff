"""RSS, Atom and JSON Feed, as entries that each have an address of their own."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from html import escape, unescape
from itertools import islice
from typing import Any

from ...common.addresses import key_of, parse
from ...common.dates import parse_date
from ...common.errors import BadInput, TooLarge
from ...content.html import fragment_text
from ..urls.scope import is_home, resolved
from . import xmltree
from .entries import FeedEntry, UrlList
from .xmltree import Element, markup_of, name_of, text_of

MAX_ENTRIES = 10_000
MAX_TITLE_LENGTH, MAX_GUID_LENGTH, MAX_HTML_LENGTH = 500, 500, 1_000_000

_LINKS_TRIED = 20
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_EXTENSIONS = ("search.yahoo.com/mrss", "itunes.com", "podcastindex.org", "google.com/schemas/play")
_INLINE_TAG = re.compile(r"</(a|b|i|em|strong|span|code|sub|sup|p|cite)>|<br\s*/?>", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff\x00]")


def read_xml_feed(text: str, url: str) -> UrlList:
    root = xmltree.parse(text)
    channel = next((child for child in root if name_of(child) == "channel"), root)
    items = [root] if name_of(root) == "entry" else _items(root) + (_items(channel) if channel is not root else [])
    _check_count(items)
    title = next((_title(child) for child in channel if name_of(child) == "title"), "")
    return UrlList("feed", _addressed([_xml_entry(item, url) for item in items], url), title)


def _check_count(items: list[Any]) -> None:
    if len(items) > MAX_ENTRIES:
        raise TooLarge(f"The feed has more than {MAX_ENTRIES:,} entries")


def _items(parent: Element) -> list[Element]:
    return [child for child in parent if name_of(child) in ("item", "entry")]


def _xml_entry(item: Element, url: str) -> FeedEntry:
    fields: dict[str, list[Element]] = {}
    for child in item:
        extension = any(space in str(child.tag) for space in _EXTENSIONS)
        fields.setdefault("media:" * extension + name_of(child), []).append(child)
    for child in (child for group in fields.get("media:group", ()) for child in group):
        fields.setdefault(f"media:{name_of(child)}", []).append(child)

    def filled(*names: str) -> Iterator[Element]:
        return (child for name in names for child in fields.get(name, ()) if text_of(child))

    def date(*names: str) -> int | None:
        return next(filter(None, (parse_date(text_of(child)) for child in filled(*names))), None)

    texts = filled("encoded", "content", "body", "description", "summary", "media:description", "media:summary")
    updated, guid = date("updated", "modified"), text_of(next(filled("guid", "id"), None))
    return FeedEntry(
        next(filter(None, (_resolved(*link, url) for link in islice(_links(item, fields), _LINKS_TRIED))), ""),
        next(map(_title, filled("title", "media:title")), ""),
        next(map(_html, texts), ""),
        date("published", "pubDate", "pubdate", "issued", "date") or updated,
        updated,
        guid or None,
    )


def _links(item: Element, fields: dict[str, list[Element]]) -> Iterator[tuple[Element, str]]:
    """What may be the entry's page, the likeliest first."""
    links = [link for link in fields.get("link", ()) if link.get("rel", "alternate") == "alternate"]
    links.sort(key=lambda link: (not text_of(link), "html" not in link.get("type", "html")))
    yield from ((link, text_of(link) or link.get("href", "")) for link in fields.get("origLink", []) + links)
    for guid in fields.get("guid", []) + fields.get("id", []):
        if guid.get("isPermaLink", "").lower() != "false" and text_of(guid).startswith(("http:", "https:")):
            yield guid, text_of(guid)
    yield from ((content, content.get("src", "")) for content in fields.get("content", ()))
    yield from ((item, value) for name, value in item.items() if name.endswith("about"))


def _resolved(element: Element, link: str, url: str) -> str | None:
    for holder in reversed([element, *element.iterancestors()]):
        url = resolved(holder.get(_XML_BASE), url) or url
    return resolved(link, url)


def _is_plain(element: Element) -> bool:
    """Atom's elements hold plain text unless they say otherwise; RSS's hold HTML."""
    default = "text" if str(element.tag).startswith("{http://www.w3.org/2005/Atom}") else "html"
    return element.get("type", default) in ("text", "plain", "text/plain")


def _html(element: Element) -> str:
    markup = markup_of(element)
    return _from_plain(markup) if _is_plain(element) and not _INLINE_TAG.search(markup) else markup


def _from_plain(text: str) -> str:
    return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in re.split(r"\n[ \t\r]*\n", text) if paragraph.strip())


def _title(element: Element) -> str:
    """RSS does not say whether a title is HTML, and `Vec<T>` is likelier than a tag that is never closed."""
    text = text_of(element)[: 10 * MAX_TITLE_LENGTH]
    if not len(element) and not _is_plain(element):
        text = fragment_text(text) if _INLINE_TAG.search(text) else unescape(text)
    return _one_line(text)


def _one_line(text: str) -> str:
    return " ".join(text.split())[:MAX_TITLE_LENGTH]


def read_json_feed(text: str, url: str) -> UrlList | None:
    """None unless the text is a JSON Feed."""
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
    if not isinstance(feed, dict) or not isinstance(items := feed.get("items"), list):
        return None
    _check_count(items)
    entries = _addressed([_json_entry(item, url) for item in items if isinstance(item, dict)], url)
    is_feed = entries or "jsonfeed" in _field(feed, "version")
    return UrlList("feed", entries, _one_line(_field(feed, "title"))) if is_feed else None


def _field(item: dict[str, Any], name: str) -> str:
    return _SURROGATE.sub("\ufffd", str(value)) if isinstance(value := item.get(name), str | int) else ""


def _json_entry(item: dict[str, Any], url: str) -> FeedEntry:
    guid, updated = _field(item, "id"), parse_date(_field(item, "date_modified"))
    link = _field(item, "url") or _field(item, "external_url") or (guid if guid.startswith("http") else "")
    return FeedEntry(
        resolved(link, url) or "",
        _one_line(_field(item, "title")),
        _field(item, "content_html") or _from_plain(_field(item, "content_text") or _field(item, "summary")),
        parse_date(_field(item, "date_published")) or updated,
        updated,
        guid or None,
    )


def _addressed(entries: list[FeedEntry], feed_url: str) -> list[FeedEntry]:
    """The entries, newest first, each at a different address. A GUID that two of them share identifies neither."""
    own = key_of(feed_url)
    entries = [entry._replace(url="") if entry.url and key_of(entry.url) == own else entry for entry in entries]
    entries = [entry for entry in entries if entry.url or entry.title or entry.html]
    guids = Counter(entry.guid for entry in entries)
    exact = [entry.url and key_of(entry.url, fragment=True) for entry in entries]
    titles: dict[str, set[str]] = {}
    for key, entry in zip(exact, entries, strict=True):
        titles.setdefault(key, set()).add(entry.title or entry.html)
    sections = Counter(key.partition("#")[0] for key in titles)
    found: dict[str, FeedEntry] = {}
    for key, entry in zip(exact, entries, strict=True):
        guid = entry.guid[:MAX_GUID_LENGTH] if entry.guid and guids[entry.guid] == 1 else None
        entry = entry._replace(guid=guid, html=entry.html[:MAX_HTML_LENGTH])
        # Two titles at one address are a corrected headline; more, or a home page, are items with no page.
        if not key or len(titles[key]) > (1 if is_home(entry.url) else 2):
            entry = entry._replace(url=_made_up(entry, feed_url), whole=False)
        elif "#" in key and sections[key.partition("#")[0]] > 1:
            entry = entry._replace(whole=False)
        try:
            found.setdefault(key_of(entry.url, fragment=not entry.whole), entry)
        except BadInput:
            continue
    return sorted(found.values(), key=lambda entry: -(entry.published or 0))


def _made_up(entry: FeedEntry, feed_url: str) -> str:
    """Every account sees a page's address, so the feed's path and query, which may hold its secret, are left out."""
    feed, page = parse(feed_url), entry.url.partition("#")[0]
    identity = ("" if page else feed.pathname) + (entry.guid or entry.title or entry.html)
    name = hashlib.sha1(identity.encode(), usedforsecurity=False).hexdigest()[:12]
    return f"{page or feed.origin + '/'}#item-{name}"
