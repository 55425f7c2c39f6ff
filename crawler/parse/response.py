"""From a fetched body to a page, a feed or a sitemap. This is the costly step, and it runs in worker processes."""

import gzip
import io
import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from ...common.addresses import key_of
from ...common.errors import LikelierError
from ...common.records import PageKind
from ...content.html import Document, fragment_text, read_html
from ..fetch.http import MAX_CATALOGUE_BYTES
from ..fetch.problems import too_large
from ..fetch.robots import tag_directives
from ..jobs import NO_TEXT, Body, ExtractedPage, Fetched, FetchOutcome, Job, Problem
from ..urls import scope
from .entries import FeedEntry, UrlList

_MAGIC = (b"%PDF-", b"\x89PNG", b"GIF8", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"%!PS")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_HTML = re.compile(r"<(!doctype html|html|head|body|title|p|div|h1|a)[\s>]", re.IGNORECASE)
_WALLS = {
    "blocked": Problem("blocked", "It is blocked by a consent wall, a bot challenge, a log-in or an error page"),
    "shell": Problem("unusable", "It has no text without JavaScript"),
}
_NOINDEX = Problem("noindex", "It asks not to be indexed")
_TITLE_LENGTH = 80


class _Unusable(LikelierError):
    """A body that is neither a page nor a catalogue."""


class _Draft(NamedTuple):
    """A `ExtractedPage` that has yet to be described."""

    title: str
    text: str
    language: str | None
    published: int | None
    kind: PageKind
    from_feed: bool = False


def analyse(batch: Sequence[Fetched]) -> list[FetchOutcome]:
    """Complete each outcome. Whatever is raised in reading one page becomes that page's problem."""
    drafts: list[tuple[FetchOutcome, _Draft]] = []
    for job, outcome, body in batch:
        try:
            document = body and _read(job, outcome, body)
        except Exception as error:
            document, outcome.problem = None, _explained(error)
        try:
            if draft := _draft(job, outcome, document):
                drafts.append((outcome, draft))
        except Exception as error:
            outcome.problem = _explained(error)
    if drafts:
        from ...content.text import extract_all

        for (outcome, draft), features in zip(drafts, extract_all([draft[:3] for _, draft in drafts]), strict=True):
            outcome.page = ExtractedPage(
                draft.title, draft.text, features, draft.published, draft.kind, draft.from_feed
            )
    return [outcome for _, outcome, _ in batch]


def _explained(error: Exception) -> Problem:
    known = isinstance(error, LikelierError)
    return Problem("unusable", str(error) if known else f"It could not be read ({type(error).__name__})")


def _read(job: Job, outcome: FetchOutcome, body: Body) -> Document | None:
    """The page, if the body is one that may be stored. All else goes into the outcome."""
    role = job.visit.role
    text, utf8 = _decoded(body, job.url, may_be_packed=role in ("root", "feed", "sitemap"))
    if role in ("root", "feed", "sitemap"):
        outcome.url_list = _catalogue(text, job.url)
        if outcome.url_list:
            return None
        if role != "root" or not ("html" in body.content_type or "text/plain" in body.content_type or _is_html(text)):
            raise _Unusable("It is not a web page, a feed or a sitemap" if role == "root" else f"It is not a {role}")
    if "html" in body.content_type.lower() or _is_html(text):
        document = read_html(utf8 or text, job.url, links=job.wants_links)
    elif role == "page":
        raise _Unusable("It is not a web page but plain text")
    else:
        document = _plain(text)
    directives = tag_directives(body.robots_tag)
    if document.refresh and key_of(document.refresh) != key_of(job.url):
        outcome.redirect, outcome.permanent = document.refresh, True
        return None
    if document.kind != "blocked":
        outcome.title, outcome.feeds, outcome.canonical = document.title, document.feeds, document.canonical
        outcome.links = () if document.nofollow or "nofollow" in directives else tuple(document.links)
    outcome.problem = _WALLS.get(document.kind) or (_NOINDEX if document.noindex or "noindex" in directives else None)
    if not outcome.problem and document.text in ("", document.title):
        outcome.problem = NO_TEXT
    return None if outcome.problem else document


def _is_html(text: str) -> bool:
    return text[:100].lstrip().startswith("<") and bool(_HTML.search(text, 0, 2000))


def _decoded(body: Body, url: str, *, may_be_packed: bool) -> tuple[str, bytes | None]:
    """The text, and its bytes if they are valid UTF-8, which spares encoding it again for the parser."""
    data = body.data
    if may_be_packed and data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_CATALOGUE_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise _Unusable("Its compressed body cannot be decoded") from None
        if len(data) > MAX_CATALOGUE_BYTES:
            raise _Unusable(too_large(MAX_CATALOGUE_BYTES).reason)
    encoding, text = html_to_unicode(body.content_type, data, url=url)
    if not text or text.isspace():
        raise _Unusable("The server's answer is empty")
    if data.startswith(_MAGIC) or len(_CONTROLS.findall(text, 0, 1000)) > min(len(text), 1000) // 30:
        raise _Unusable("It is binary data, not text")
    return text, data if encoding == "utf-8" and "\ufffd" not in text else None


def _catalogue(text: str, url: str) -> UrlList | None:
    from . import feeds, sitemaps, xmltree

    if text[:100].lstrip().startswith("{"):
        return feeds.read_json_feed(text, url)
    if name := xmltree.root_name(text):
        return (sitemaps.read_xml_sitemap if name in ("urlset", "sitemapindex") else feeds.read_xml_feed)(text, url)
    return None if _is_html(text) else sitemaps.read_text_sitemap(text, url)


def _plain(text: str) -> Document:
    paragraphs = [" ".join(part.split()) for part in re.split(r"\n[ \t\r]*\n", text) if part.strip()]
    return Document(title=_opening(text.strip().partition("\n")[0].lstrip("# ")), text="\n\n".join(paragraphs))


def _opening(text: str) -> str:
    words = " ".join(text[: 4 * _TITLE_LENGTH].split())
    return words if len(words) <= _TITLE_LENGTH else words[:_TITLE_LENGTH].rsplit(" ", 1)[0] + "…"


def _draft(job: Job, outcome: FetchOutcome, document: Document | None) -> _Draft | None:
    entry = FeedEntry.unpacked(job.visit.entry) if job.visit.entry else FeedEntry(job.url)
    if document is None and not job.wants_feed_text(outcome.problem):
        return None
    title, published = entry.title, entry.published
    # A page much shorter than its own entry is a teaser, or a wall that was not recognised.
    if document is None or document.kind != "article" or len(entry.html) > 2 * len(document.text):
        text = fragment_text(entry.html) if entry.html else ""
        if document is None or (text and (document.kind != "article" or len(text) > 2 * len(document.text))):
            title = title or _opening(text)
            return _Draft(title, text, None, published, "article", True) if title else None
    title, text = title or document.title or _opening(document.text), document.text
    is_listing = document.kind == "listing" and (not job.visit.entry or scope.is_home(job.url))
    kind = "listing" if is_listing else "article"
    return _Draft(title, text, document.language, published or document.published, kind)


def warm_up() -> None:
    from ...content import text

    text.warm_up()
