"""Entries of forums and link aggregators, whose text is a line such as "submitted by ann [link] [comments]"."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from ...common.addresses import key_of
from ..urls.parsed import parse
from ..urls.scope import is_file, resolved
from ..urls.targets import unwrapped
from .entries import FeedEntry

_COMMENTS = "comment|kommentar|discuss|reacties|комментар|评论|コメント|댓글"
_MENTIONS_COMMENTS = re.compile(_COMMENTS)
_COMMENTS_LABEL = re.compile(rf"\W*((\d+|view|read|see|no) )?({_COMMENTS})\w*( url| ?\(\d+\))?\W*", re.IGNORECASE)
_ARTICLE_LABEL = re.compile(r"\W*(link|url|(read )?(the )?(original )?(article|story|source)( url| link)?)\W*", re.I)
_COUNT = re.compile(r"\W*\w+: \d+\s*")
_BLOCK_TAG = re.compile(r"(</?(?:p|div|table|tr|td|ul|ol|li|blockquote|hr|footer)\b[^<>]*>)", re.IGNORECASE)
_IMAGE = re.compile(r"\.(png|jpe?g|gif|webp|avif)$", re.IGNORECASE)
_MAX_LINE_LENGTH, _MAX_LINES = 3000, 12
_MAX_BYLINE_WORDS = 8


class _Link(NamedTuple):
    line: int
    label: str
    url: str


def with_real_target(entry: FeedEntry) -> FeedEntry:
    """The entry at the article that it is about, with the discussion as its comments, and without those two links."""
    parts = _BLOCK_TAG.split(entry.html) if entry.url and _MENTIONS_COMMENTS.search(entry.html[-5000:].lower()) else []
    lines = [at for at in range(0, len(parts), 2) if 0 < len(parts[at].strip()) <= _MAX_LINE_LENGTH][-_MAX_LINES:]
    links = [link for at in lines for link in _links(at, parts[at], entry)]
    thread = next((link for link in reversed(links) if _COMMENTS_LABEL.fullmatch(link.label)), None)
    if not thread:
        return entry
    article = next((link for link in reversed(links) if _is_article(link, thread, entry)), None)
    for link in filter(None, (thread, article)):
        parts[link.line] = ""
    for at in lines:
        parts[at] = "" if _COUNT.fullmatch(parts[at]) else parts[at]
    entry = entry._replace(html="".join(parts), comments_url=entry.comments_url or thread.url)
    if not article or key_of(entry.url) != key_of(thread.url):
        return entry
    target = parse(unwrapped(article.url))
    if _IMAGE.search(target.pathname):
        return entry._replace(image=target.href)
    if is_file(target) and not target.pathname.lower().endswith(".pdf"):
        return entry
    return entry._replace(url=target.href, comments_url=entry.url)


def _links(line: int, markup: str, entry: FeedEntry) -> list[_Link]:
    """The links of a line that has hardly any other words. One that shows its address is labelled by those words."""
    if "<a" not in markup.lower():
        return []
    tree = LexborHTMLParser(markup)
    anchors = [(anchor.text().strip(), anchor.attributes.get("href")) for anchor in tree.css("a")]
    tree.strip_tags(["a"])
    rest = " ".join(tree.text(separator=" ").split())
    is_sentence = bool(re.search(r"\w", rest)) and rest.endswith((".", "!", "?"))
    if is_sentence or len(rest.split()) > _MAX_BYLINE_WORDS:
        return []
    return [
        _Link(line, rest if label.startswith("http") and len(anchors) == 1 else label, url)
        for label, href in anchors
        if (url := resolved(href, entry.url))
    ]


def _is_article(link: _Link, thread: _Link, entry: FeedEntry) -> bool:
    """A blog's post may end with "Source" and "Comments" too, but then its comments are a part of its own page."""
    if key_of(thread.url) == key_of(entry.url) and parse(thread.url).hash:
        return False
    shows_address = link.line == thread.line and link.label.startswith("http")
    return shows_address or link.label == entry.title or bool(_ARTICLE_LABEL.fullmatch(link.label))
