"""An item of an RSS or Atom feed, as an entry. The Dublin Core, iTunes and Media RSS extensions are read too."""

import base64
import re
from collections.abc import Iterator
from html import escape, unescape
from html.entities import html5
from itertools import islice

from ...common.dates import parse_date, parse_duration
from ...common.records import Enclosure
from ...content.html import fragment_text
from ..urls.scope import resolved
from .bylines import author_names
from .entries import FeedEntry
from .feed_fields import MAX_TITLE_LENGTH, Attachment, html_from_plain, one_line, picture, recording
from .xmltree import Element, markup_of, name_of, text_of

_MAX_TRIED = 50
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_ATOM = ("{http://www.w3.org/2005/Atom}", "{http://purl.org/atom/ns#}")
_MEDIA_RSS = re.compile(r"search\.yahoo\.com/mrss|^media:", re.IGNORECASE)
_PODCAST = re.compile(r"itunes\.com|podcastindex\.org|google\.com/schemas/play|^itunes:", re.IGNORECASE)
_INLINE_TAG = re.compile(r"</(a|b|i|u|s|q|em|strong|span|code|sub|sup|p|cite|mark|small|del|abbr)>|<br\s*/?>", re.I)
_AMPERSAND = re.compile(r"&(#\w{1,10};|\w{1,32};)?")
_ONLY_TAGS = re.compile(r"(?:\s|&nbsp;|<[^<>]*>)*+")


class Fields:
    """An item's or channel's children by local name. Those of the media and podcast extensions begin with `media:`."""

    def __init__(self, parent: Element, url: str) -> None:
        self.parent, self.url = parent, url
        self._by_name: dict[str, list[Element]] = {}
        self._add(parent)

    def _add(self, parent: Element) -> None:
        for child in parent:
            is_media = _MEDIA_RSS.search(str(child.tag)) or _PODCAST.search(str(child.tag))
            name = f"media:{name_of(child)}" if is_media else name_of(child)
            self._by_name.setdefault(name, []).append(child)
            if name in ("media:group", "media:content"):
                self._add(child)

    def all(self, *names: str) -> list[Element]:
        return [child for name in names for child in self._by_name.get(name, ())[:_MAX_TRIED]]

    def filled(self, *names: str) -> Iterator[Element]:
        return filter(text_of, self.all(*names))

    def text(self, *names: str) -> str:
        return text_of(next(self.filled(*names), None))

    def date(self, *names: str) -> int | None:
        return next(filter(None, (parse_date(text_of(child)) for child in self.filled(*names))), None)

    def links(self, relation: str) -> list[Element]:
        return [link for link in self.all("link") if link.get("rel", "alternate") == relation]

    def base(self, element: Element) -> str:
        url = self.url
        for holder in reversed([element, *element.iterancestors()]):
            url = resolved(holder.get(_XML_BASE), url) or url
        return url

    def address(self, element: Element, link: str | None) -> str | None:
        return resolved(link, self.base(element)) if link else None

    @property
    def title(self) -> str:
        return next(map(_title, self.filled("title", "media:title")), "")


class Channel(Fields):
    """What a podcast says of itself holds for its episodes, and an Atom feed's author is its entries' author."""

    def __init__(self, parent: Element, url: str) -> None:
        super().__init__(parent, url)
        self.authors = _authors(self, "author")
        self.hosts = self.authors or _authors(self, "media:author")
        self.cover = picture(_attachments(self))


def read_entry(item: Fields, channel: Channel) -> FeedEntry:
    url = next(filter(None, (item.address(*link) for link in islice(_page_links(item), _MAX_TRIED))), "")
    updated, attachments = item.date("updated", "modified"), list(_attachments(item))
    seconds = parse_duration(item.text("media:duration"))
    enclosure = recording(attachments, seconds) or _player(item, url, seconds)
    return FeedEntry(
        url,
        item.title,
        _content(item),
        item.date("published", "pubDate", "pubdate", "issued", "date") or updated,
        updated,
        item.text("guid", "id") or None,
        authors=_authors(item, "creator", "author", "media:author")
        or (channel.hosts if enclosure else channel.authors),
        image=picture(attachments) or (channel.cover if enclosure else None),
        comments_url=_comments(item),
        enclosure=enclosure,
    )


def _page_links(item: Fields) -> Iterator[tuple[Element, str]]:
    """What may be the entry's page, the likeliest first."""
    links = sorted(item.links("alternate"), key=lambda one: (not text_of(one), "html" not in one.get("type", "html")))
    yield from ((link, text_of(link) or link.get("href", "")) for link in item.all("origLink") + links)
    for guid in item.all("guid", "id"):
        if guid.get("isPermaLink", "").lower() != "false" and text_of(guid).startswith(("http:", "https:")):
            yield guid, text_of(guid)
    yield from ((content, content.get("src", "")) for content in item.all("content"))
    yield from ((item.parent, value) for name, value in item.parent.items() if name.endswith("about"))


def _comments(item: Fields) -> str | None:
    """`slash:comments` has the same local name as RSS's element, and holds a count."""
    links = [(one, text_of(one)) for one in item.all("comments") if "/" in text_of(one)]
    links += [(one, one.get("href")) for one in item.links("replies") if "html" in one.get("type", "")]
    return next(filter(None, (item.address(*link) for link in links)), None)


def _authors(fields: Fields, *names: str) -> tuple[str, ...]:
    """From the first of these elements that names anyone. Atom has the name in a child."""
    for name in names:
        elements = [next((part for part in one if name_of(part) == "name"), one) for one in fields.all(name)]
        if found := author_names(_title(one) for one in elements if not len(one)):
            return found
    return ()


def _attachments(fields: Fields) -> Iterator[Attachment]:
    pictures = fields.all("media:thumbnail", "media:image")
    for one in fields.all("enclosure") + fields.links("enclosure") + fields.all("media:content") + pictures:
        if url := fields.address(one, one.get("url") or one.get("href")):
            is_picture = one in pictures or one.get("medium") == "image"
            width = int(width) if re.fullmatch("[0-9]{1,5}", width := one.get("width", "")) else None
            media_type = "image/unknown" if is_picture else one.get("type", "")
            yield Attachment(url, media_type, parse_duration(one.get("duration", "")), width)


def _player(item: Fields, url: str, seconds: int | None) -> Enclosure | None:
    """A video site's entry has no file to play, so its own page stands as the recording."""
    for content in item.all("media:content") if url else ():
        seconds = parse_duration(content.get("duration", "")) or seconds
        if "flash" in content.get("type", "") or (seconds and item.all("media:player")):
            return Enclosure(url, "text/html", seconds)
    return None


def _content(item: Fields) -> str:
    """The fullest account that has words, after any that has only a picture."""
    names = "encoded", "content", "body", "description", "summary", "media:description", "media:summary"
    wordless = ""
    for element in item.all(*names):
        markup, base = _html(element), item.base(element)
        if markup.strip() and base != item.url:
            markup = f'<base href="{escape(base)}">{markup}'
        if not _ONLY_TAGS.fullmatch(markup):
            return markup if "<img" in markup else wordless + markup
        wordless = wordless or markup.strip()
    return wordless


def _is_plain(element: Element) -> bool:
    """Elements of Atom and Media RSS hold plain text unless they say otherwise. Those of RSS hold HTML."""
    default = "text" if str(element.tag).startswith(_ATOM) or _MEDIA_RSS.search(str(element.tag)) else "html"
    return element.get("type", default) in ("text", "plain", "text/plain")


def _is_base64(element: Element) -> bool:
    """Atom 0.3 says so, and Atom 1.0 implies it by a media type that is neither text nor XML."""
    media_type = element.get("type", "")
    is_binary = "/" in media_type and not media_type.startswith("text/") and "xml" not in media_type
    return is_binary or element.get("mode") == "base64"


def _decoded(element: Element) -> str:
    """Nothing, if it is a picture or other binary data."""
    try:
        return base64.b64decode(text_of(element)).decode().replace("\x00", "")
    except ValueError:
        return ""


def _html(element: Element) -> str:
    markup = _decoded(element) if _is_base64(element) else markup_of(element)
    if _is_plain(element) and not _INLINE_TAG.search(markup):
        return html_from_plain(markup, keep_lines=not str(element.tag).startswith(_ATOM))
    return markup


def _title(element: Element) -> str:
    """RSS does not say whether a title is HTML, and there `Vec<T>` is likelier than a tag that is never closed."""
    text = (_decoded(element) if _is_base64(element) else text_of(element))[: 10 * MAX_TITLE_LENGTH]
    if len(element) or _is_plain(element):
        return one_line(text)
    text = _AMPERSAND.sub(_keep_references, text)
    is_html = "<" in text and ("html" in element.get("type", "") or _INLINE_TAG.search(text))
    return one_line(fragment_text(text) if is_html else unescape(text))


def _keep_references(match: re.Match[str]) -> str:
    """Escape an ampersand that starts no whole reference, since HTML would read `&not` in `Tips&notes`."""
    return match[0] if match[1] and (match[1][0] == "#" or match[1] in html5) else escape(match[0])
