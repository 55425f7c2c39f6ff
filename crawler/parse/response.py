"""From a fetched body to a page, a feed or a sitemap. This is the costly step, and it runs in worker processes."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from ...common.addresses import key_of
from ...common.errors import LikelierError
from ...common.records import Details
from ...common.stories import fingerprint, titles_agree
from ...content import readers
from ...content.document import Document, Unreadable, opening_words
from ...content.html import fragment_text, read_fragment
from ...content.readers import Resource
from ..fetch.robots import tag_directives
from ..jobs import DISALLOWED, NO_TEXT, Body, Fetched, FetchOutcome, Job, Problem
from ..urls import safety, scope
from ..urls.parsed import parse
from .entries import FeedEntry
from .url_lists import read_url_list

_INTERSTITIALS = {
    "blocked": Problem("blocked", "It is blocked by a consent wall, a bot challenge, a log-in or an error page"),
    "shell": Problem("unusable", "It has no text without JavaScript"),
}
_NOINDEX = Problem("noindex", "It asks not to be indexed")
_SUMMARY_LENGTH = 1000

log = logging.getLogger(__name__)


def analyse(batch: Sequence[Fetched]) -> list[FetchOutcome]:
    """Complete each outcome. Whatever is raised in reading one page becomes that page's problem."""
    chosen: list[tuple[Job, FetchOutcome, FeedEntry, Document]] = []
    for job, outcome, body in batch:
        entry = FeedEntry.unpacked(job.visit.entry) if job.visit.entry else FeedEntry(job.url, job.title)
        try:
            document = body and _read(job, outcome, body)
        except Exception as error:
            document, outcome.problem = None, _problem_of(error, job)
        try:
            if document := _best_account(job, outcome, entry, document):
                chosen.append((job, outcome, entry, document))
        except Exception as error:
            outcome.problem = _problem_of(error, job)
    if chosen:
        from ...content.ingest import new_pages

        pages = new_pages([(job.url, document) for job, _, _, document in chosen])
        for (_, outcome, entry, _), page in zip(chosen, pages, strict=True):
            outcome.page = page._replace(details=_combined(entry.details, page.details))
    return [outcome for _, outcome, _ in batch]


def warm_up() -> None:
    from ...content import ingest

    ingest.warm_up()


def _combined(said: Details, shown: Details) -> Details:
    """What the feed says comes first, unless only the page knows how long an episode is."""
    enclosures = [enclosure for enclosure in (said.enclosure, shown.enclosure) if enclosure]
    timed = next((enclosure for enclosure in enclosures if enclosure.seconds), None)
    enclosure = enclosures[0]._replace(seconds=timed and timed.seconds) if enclosures else None
    return Details(said.authors or shown.authors, said.image or shown.image, said.comments_url, enclosure)


def _problem_of(error: Exception, job: Job) -> Problem:
    if isinstance(error, LikelierError):
        return Problem("unusable", str(error))
    log.error("Unexpected error in reading %s", safety.redacted(job.url), exc_info=error)
    return Problem("unusable", f"It could not be read ({type(error).__name__})")


def _read(job: Job, outcome: FetchOutcome, body: Body) -> Document | None:
    """The page, if the body is one that may be stored. All else goes into the outcome."""
    role, resource = job.visit.role, Resource(body.data, job.url, body.content_type)
    if role in ("root", "feed", "sitemap") and not body.data.startswith(b"%PDF-"):
        outcome.url_list = read_url_list(resource)
    if job.only_if_feed and not (outcome.url_list and outcome.url_list.kind == "feed"):
        outcome.url_list, outcome.problem = None, DISALLOWED
    if outcome.url_list or outcome.problem:
        return None
    if role in ("feed", "sitemap"):
        # A guessed address that gives the same page as the source's own shows that page to be a notice.
        if role == "sitemap" and resource.media_type == readers.HTML:
            outcome.fingerprint = fingerprint(readers.read(resource), parse(job.visit.url).pathname)
        raise Unreadable(f"It is not a {role}")
    if role == "root" and resource.media_type not in readers.READERS:
        raise Unreadable("It is not a web page, a feed or a sitemap")
    if role == "page" and resource.media_type.startswith("text/") and resource.media_type != readers.HTML:
        raise Unreadable("It is not a web page but plain text")
    return _admitted(job, outcome, readers.read(resource, links=job.wants_links), tag_directives(body.robots_tag))


def _admitted(job: Job, outcome: FetchOutcome, document: Document, directives: set[str]) -> Document | None:
    if document.refresh and key_of(document.refresh) != key_of(job.url):
        outcome.redirect, outcome.permanent = document.refresh, True
        return None
    if document.kind != "blocked":
        outcome.title, outcome.feeds, outcome.canonical = document.title, document.feeds, document.canonical
        outcome.links = () if document.nofollow or "nofollow" in directives else document.links
    if document.kind in _INTERSTITIALS:
        outcome.problem = _INTERSTITIALS[document.kind]
    elif document.noindex or "noindex" in directives:
        outcome.problem = _NOINDEX
    elif document.text in ("", document.title):
        outcome.problem = NO_TEXT
    else:
        outcome.fingerprint = fingerprint(document, parse(job.visit.url).pathname)
        return document
    return None


def _best_account(job: Job, outcome: FetchOutcome, entry: FeedEntry, document: Document | None) -> Document | None:
    """The page's document under its entry's title and date, or the feed's text where that says more."""
    if document is None:
        wanted = job.wants_feed_text(outcome.problem)
        return _from_feed(outcome, entry, read_fragment(entry.html, entry.url)) if wanted else None
    is_entry = job.visit.role == "entry"
    if is_entry and entry.html and (document.kind != "article" or len(entry.html) > 2 * len(document.text)):
        said = read_fragment(entry.html, entry.url)
        # A page much shorter than its own entry is a teaser, or a wall that was not recognised.
        if said.text and (document.kind != "article" or len(said.text) > 2 * len(document.text)):
            return _from_feed(outcome, entry, replace(said, authors=document.authors, image=document.image))
    if entry.html and not titles_agree(entry.title, document.title):
        outcome.summary = fragment_text(entry.html)[:_SUMMARY_LENGTH]
    is_listing = document.kind == "listing" and (not is_entry or scope.is_home(job.url))
    return replace(
        document,
        title=(is_entry and entry.title) or document.title or entry.title or opening_words(document.text),
        published=entry.published or document.published,
        kind="listing" if is_listing else "article",
    )


def _from_feed(outcome: FetchOutcome, entry: FeedEntry, said: Document) -> Document | None:
    title = entry.title or opening_words(said.text)
    outcome.from_feed = bool(title)
    return replace(said, title=title, published=entry.published, kind="article") if title else None
