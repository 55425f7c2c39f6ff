"""Choosing a page's text from what its address gave and what its feed says."""

from dataclasses import replace

from ...common.records import Details
from ...common.stories import titles_agree
from ...content.document import Document, opening_words
from ...content.html import fragment_text, read_fragment
from ...content.paragraphs import without_paragraphs
from ..jobs import ONLY_BOILERPLATE, FetchOutcome, Job
from ..urls import scope
from .entries import FeedEntry

_SUMMARY_LENGTH = 1000
_SCRAPS = 200
"""Less than this, left over from a page of boilerplate, is a caption or a label."""


def best_account(job: Job, outcome: FetchOutcome, entry: FeedEntry, found: Document | None) -> Document | None:
    """The page's document under its entry's title and date, or the feed's text where that says more."""
    is_entry = job.visit.role == "entry"
    document = found and without_paragraphs(found, job.boilerplate)
    if found and document and document is not found:
        left = len(document.text.removeprefix(document.title).strip())
        is_scraps = left < _SCRAPS and 2 * len(document.text) < len(found.text)
        if is_entry and is_scraps and (said := _feed_text(job, entry)).text:
            return _from_feed(outcome, entry, said, document)
        if not left:
            outcome.problem = outcome.problem or ONLY_BOILERPLATE
            return _from_feed(outcome, entry, Document("", ""), document) if is_entry else None
    if document is None:
        wanted = job.wants_feed_text(outcome.problem)
        return _from_feed(outcome, entry, _feed_text(job, entry), None) if wanted else None
    if is_entry and entry.html and (document.kind != "article" or len(entry.html) > 2 * len(document.text)):
        said = _feed_text(job, entry)
        # A page much shorter than its own entry is a teaser, or a wall that was not recognised.
        if said.text and (document.kind != "article" or len(said.text) > 2 * len(document.text)):
            return _from_feed(outcome, entry, said, document)
    if entry.html and not titles_agree(entry.title, document.title):
        outcome.summary = fragment_text(entry.html)[:_SUMMARY_LENGTH]
    is_listing = document.kind == "listing" and (not is_entry or scope.is_home(job.url))
    return replace(
        document,
        title=(is_entry and entry.title) or document.title or entry.title or opening_words(document.text),
        published=entry.published or document.published,
        kind="listing" if is_listing else "article",
    )


def combined_details(said: Details, shown: Details) -> Details:
    """What the feed says comes first, unless only the page knows how long an episode is."""
    enclosures = [enclosure for enclosure in (said.enclosure, shown.enclosure) if enclosure]
    seconds = next((enclosure.seconds for enclosure in enclosures if enclosure.seconds), None)
    enclosure = enclosures[0]._replace(seconds=seconds) if enclosures else None
    return Details(said.authors or shown.authors, said.image or shown.image, said.comments_url, enclosure)


def _feed_text(job: Job, entry: FeedEntry) -> Document:
    return without_paragraphs(read_fragment(entry.html, entry.url), job.boilerplate)


def _from_feed(outcome: FetchOutcome, entry: FeedEntry, said: Document, page: Document | None) -> Document | None:
    if page:
        said = replace(said, authors=page.authors, image=said.image or page.image, enclosure=page.enclosure)
    title = entry.title or opening_words(said.text) or (page.title if page else "")
    outcome.from_feed = bool(title)
    return replace(said, title=title, published=entry.published, kind="article") if title else None
