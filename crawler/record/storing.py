"""Writing a page that has been judged, under the right keys and address."""

from html import escape
from typing import NamedTuple

from ...common.addresses import key_of
from ...common.records import NewPage
from ...common.stories import same_story, titles_agree
from ...store import duplicates, frontier, pages, rechecks
from ...store.crawl_records import FrontierRow, Provenance
from ...store.database import Database
from ...store.pages import StoredPage
from ..jobs import NO_PAGE, FetchOutcome, Job
from ..parse.entries import FeedEntry
from . import decide, dedupe
from .decide import Arrival, Evidence, Support, Verdict
from .dedupe import StoreResult


class Decision(NamedTuple):
    verdict: Verdict
    evidence: Evidence
    held: StoredPage | None
    alike: list[FrontierRow]
    """The other addresses that gave the same text."""


def held_page(db: Database, visit: FrontierRow, page: NewPage, *, from_feed: bool) -> StoredPage | None:
    """The page that the address has stood for until now."""
    held = pages.get(db, visit.bookmark or pages.id_of(db, visit.key))
    return held or dedupe.predecessor(db, visit, page, from_feed=from_feed)


def is_placeholder(db: Database, page: StoredPage) -> bool:
    """Whether the page only stands in for its address's own text."""
    return page.is_stub or page.kind == "blocked" or duplicates.has_feed_text(db, page.id)


def store(db: Database, job: Job, outcome: FetchOutcome, page: NewPage, decision: Decision, now: int) -> StoreResult:
    """Store an address's own text."""
    visit, (verdict, known, held, _) = job.visit, decision
    if held and verdict is Verdict.KEEP:
        return StoreResult(held.id, standing=visit.standing)
    if held and visit.bookmark:
        return _fill_bookmark(db, visit, page, held, known.support, now)
    if held and verdict is Verdict.UPDATE and not (job.hops or dedupe.is_shown(visit, held)):
        rechecks.shown_address(db, held, now)
    elif held and verdict is Verdict.PART:
        dedupe.part(db, visit, held)
    elif held and verdict is Verdict.REPLACE:
        dedupe.replace_story(db, held)
    if held is None or verdict in (Verdict.PART, Verdict.REPLACE):
        stored = _add(db, job, page, decision, now)
    elif known.is_placeholder or visit.standing != Provenance.COPY or job.has_moved or dedupe.is_shown(visit, held):
        stored = _update(db, job, page, held, decision, now)
    else:
        return StoreResult(held.id, standing=Provenance.COPY)
    if stored.standing == Provenance.COPY:
        return stored
    return dedupe.follow_canonical(db, stored, job.final_key, outcome.canonical)


def _add(db: Database, job: Job, page: NewPage, decision: Decision, now: int) -> StoreResult:
    """A new address gives a new page, or the page that it redirects to, or a copy of one."""
    visit = job.visit
    follows = job.final_key != visit.key and (job.has_moved or decision.evidence.support is not Support.UNSURE)
    target = pages.get(db, pages.id_of(db, job.final_key)) if follows else None
    if target and not (same_story(target, page) or _is_placeholder_for(db, target, page)):
        follows, target = False, None
    url = dedupe.shown_address(visit, job.url if follows and job.has_moved else visit.url)
    page = page._replace(url=url, key=job.final_key if follows else visit.key, source_id=visit.source_id)
    original = target or dedupe.original_of(db, page, decision.alike, from_feed=False)
    if original and pages.alias(db, original.id, visit.key):
        if original.kind == page.kind and not is_placeholder(db, original):
            rechecks.shown_address(db, original, now)
            return StoreResult(original.id, standing=Provenance.COPY)
        if not dedupe.other_addresses(db, visit, original.id):
            pages.move(db, original.id, url)
        page = page._replace(key=visit.key)
    stored = _put(db, page, now)
    for key in {visit.key, visit.key if url == visit.url else key_of(url)} - {page.key}:
        pages.alias(db, stored.page_id, key)
    return stored


def _is_placeholder_for(db: Database, held: StoredPage, page: NewPage) -> bool:
    return titles_agree(held.title, page.title) and is_placeholder(db, held)


def _update(db: Database, job: Job, page: NewPage, held: StoredPage, decision: Decision, now: int) -> StoreResult:
    """A redirect is followed only once the text has shown that it leads to the page's own story."""
    visit, support = job.visit, decision.evidence.support
    stored = _put(db, page._replace(url=held.url, key=visit.key, source_id=visit.source_id), now)
    if job.final_key == visit.key and not job.has_moved:
        return stored
    is_proven = decision.verdict is Verdict.UPDATE or support is Support.CONFIRMED or same_story(held, page)
    if is_proven:
        dedupe.drop_unconfirmed(db, job.final_key, but=held)
    may_follow = is_proven or (support is Support.NO_CLAIM and not duplicates.is_claimed(db, held.id))
    url = dedupe.shown_address(visit, job.url)
    if may_follow and pages.alias(db, held.id, job.final_key) and job.has_moved and url != held.url:
        pages.move(db, held.id, url)
        for row in frontier.of_page(db, held.id, failing_too=True):
            if row.key == job.final_key:
                frontier.update(db, row.id, standing=None)
    return stored


def _put(db: Database, page: NewPage, now: int) -> StoreResult:
    arrival = Arrival(page.title, page.text, page.kind, page.features.language)

    def absorbs(bookmark: StoredPage) -> bool:
        return decide.support(decide.bookmark_claim(bookmark), arrival) is not Support.UNRELATED

    [stored] = pages.put(db, [page], now, absorbs)
    return StoreResult(stored.id, stored.status)


def store_feed_text(db: Database, job: Job, outcome: FetchOutcome, page: NewPage, now: int) -> StoreResult | None:
    """Store a feed's or a bookmark's own words, unless the address's text is held already."""
    visit = job.visit
    held = held_page(db, visit, page, from_feed=True)
    if visit.bookmark:
        return held and _put_private(db, page._replace(kind="title"), held, now)
    if held and outcome.problem != NO_PAGE and not is_placeholder(db, held):
        return StoreResult(held.id, standing=visit.standing)
    page = page._replace(url=visit.url, key=visit.key, source_id=visit.source_id)
    if held and held.kind != "blocked" and decide.is_other_entry(held, page):
        dedupe.replace_story(db, held)
    elif not held and (original := dedupe.original_of(db, page, [], from_feed=True)):
        pages.alias(db, original.id, visit.key)
        frontier.supersede(db, [row.id for row in frontier.of_page(db, original.id, failing_too=True) if row.problem])
        return StoreResult(original.id, standing=Provenance.FEED)
    [stored] = pages.put(db, [page], now)
    return StoreResult(stored.id, stored.status, Provenance.FEED)


def _fill_bookmark(
    db: Database, visit: FrontierRow, page: NewPage, held: StoredPage, support: Support, now: int
) -> StoreResult:
    """The frontier keeps what the person saved, in case the text proves to be a notice."""
    if held.is_stub and support is not Support.CONFIRMED:
        note = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in held.text.split("\n\n") if paragraph)
        frontier.update(db, visit.id, entry=FeedEntry(held.url, held.title, note).packed())
    return _put_private(db, page, held, now)


def _put_private(db: Database, page: NewPage, held: StoredPage, now: int) -> StoreResult:
    """The bookmark keeps its holder and its address."""
    page = page._replace(url=held.url, key=duplicates.a_key_of(db, held.id), holder=held.holder)
    [stored] = pages.put(db, [page], now)
    return StoreResult(stored.id, stored.status)
