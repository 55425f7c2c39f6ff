"""From a fetched body to a page, a feed or a sitemap. This is the costly step, and it runs in worker processes."""

import logging
from collections.abc import Sequence

from ...common.addresses import key_of
from ...common.errors import LikelierError
from ...common.stories import fingerprint
from ...content import readers
from ...content.document import Document, Unreadable
from ...content.readers import Resource
from ..fetch.robots import tag_directives
from ..jobs import DISALLOWED, NO_TEXT, Body, Fetched, FetchOutcome, Job, Problem
from ..urls import safety
from ..urls.parsed import parse
from . import parts
from .account import best_account, combined_details
from .entries import FeedEntry
from .url_lists import read_url_list

_INTERSTITIALS = {
    "blocked": Problem("blocked", "It is blocked by a consent wall, a bot challenge, a log-in or an error page"),
    "shell": Problem("unusable", "It has no text without JavaScript"),
}
_NOINDEX = Problem("noindex", "It asks not to be indexed")

log = logging.getLogger(__name__)


def analyse(batch: Sequence[Fetched]) -> list[FetchOutcome]:
    """Complete each outcome. Whatever is raised in reading one page becomes that page's problem."""
    chosen: list[tuple[Job, FetchOutcome, FeedEntry, Document]] = []
    for job, outcome, body in batch:
        try:
            document = _read(job, outcome, body) if body else job.stored
        except Exception as error:
            document, outcome.problem = None, _problem_of(error, job)
        try:
            job, outcome, document = parts.collect(job, outcome, document)
            entry = FeedEntry.unpacked(job.visit.entry) if job.visit.entry else FeedEntry(job.url, job.title)
            if not (outcome.redirect or outcome.next_part) and (
                document := best_account(job, outcome, entry, document)
            ):
                chosen.append((job, outcome, entry, document))
        except Exception as error:
            outcome.problem = _problem_of(error, job)
    if chosen:
        from ...content.ingest import new_pages

        pages = new_pages([(job.url, document) for job, _, _, document in chosen])
        for (_, outcome, entry, _), page in zip(chosen, pages, strict=True):
            outcome.page = page._replace(details=combined_details(entry.details, page.details))
    return [outcome for _, outcome, _ in batch]


def warm_up() -> None:
    from ...content import ingest

    ingest.warm_up()


def _problem_of(error: Exception, job: Job) -> Problem:
    if isinstance(error, LikelierError):
        return Problem("unusable", str(error))
    log.error("Unexpected error in reading %s", safety.redacted(job.url), exc_info=error)
    return Problem("unusable", f"It could not be read ({type(error).__name__})")


def _read(job: Job, outcome: FetchOutcome, body: Body) -> Document | None:
    """The page, if the body is one that may be stored. All else goes into the outcome."""
    role, resource = job.visit.role, Resource(body.data, job.url, body.content_type)
    if role in ("root", "feed", "sitemap") and not job.parts and not body.data.startswith(b"%PDF-"):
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
