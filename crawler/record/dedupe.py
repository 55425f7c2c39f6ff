"""Storing a page so that one page under many addresses is one page, and bad text never replaces good."""

import re
from typing import Literal, NamedTuple

from ...common.addresses import key_of, site_of
from ...common.records import NewPage
from ...store import duplicates, frontier, pages
from ...store.crawl_records import FrontierRow, Provenance, SourceRow
from ...store.database import Database
from ...store.duplicates import StoredPage
from ..jobs import NO_PAGE, ExtractedPage, Job
from ..urls import safety, scope
from ..urls.parsed import parse, parsed

MIN_TWIN_LENGTH = 100
"""Texts shorter than this may be equal by chance."""

MAX_NOTICE_LENGTH = 300

_CLAIMANTS = 4
_TOKEN = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|\w+")


class StoreResult(NamedTuple):
    page_id: int
    status: Literal["added", "changed", "same"] = "same"
    standing: Provenance | None = None
    canonical: str | None = None


def overlap(one: str, other: str) -> float:
    """The share of the shorter text's three-word runs that the other has too."""
    runs = [set(zip(w := _TOKEN.findall(text[:20_000].lower()), w[1:], w[2:], strict=False)) for text in (one, other)]
    return len(runs[0] & runs[1]) / smaller if (smaller := min(map(len, runs))) else float(one == other)


def _is_same_story(page: StoredPage, reading: ExtractedPage) -> bool:
    same_moment = page.published is not None and page.published == reading.published
    return page.title == reading.title or same_moment or overlap(page.text, reading.text) >= 0.5


def _is_notice(reading: ExtractedPage, page: StoredPage) -> bool:
    """A few unrelated lines in place of an article are a wall or an error, even in words that we do not know."""
    is_slight = not reading.from_feed and len(reading.text) < min(MAX_NOTICE_LENGTH, len(page.text) // 5)
    return is_slight and page.kind == "article" and not _is_same_story(page, reading)


def _is_copy(copy: StoredPage, original: StoredPage) -> bool:
    """A canonical link is believed only when the pages bear it out."""
    named_alike = copy.title.casefold() == original.title.casefold() or scope.is_amp(copy.url)
    return copy.kind == original.kind and named_alike and overlap(copy.text, original.text) >= 0.5


def keep(
    db: Database, job: Job, reading: ExtractedPage, canonical: str | None, source: SourceRow, now: int
) -> StoreResult:
    """Store what a source's address gave."""
    visit = job.visit
    moved = bool(job.hops and job.permanent and not reading.from_feed)
    key = key_of(job.url) if job.hops and not reading.from_feed else visit.key
    own = duplicates.held(db, pages.id_of(db, visit.key)) or _predecessor(db, visit, reading)
    if own and reading.from_feed and job.problem != NO_PAGE and not duplicates.has_feed_text(db, own.id):
        return StoreResult(own.id, standing=visit.standing)
    if own and not moved and _is_notice(reading, own):
        return StoreResult(own.id, standing=visit.standing)
    if own and visit.standing == "copy" and not moved:
        if overlap(own.text, reading.text) >= 0.5:
            return StoreResult(own.id, standing="copy")
        duplicates.detach(db, visit.key)
        own = None
    if own and key != visit.key and (target := pages.id_of(db, key)) != own.id:
        if not _may_follow(db, own, reading, moved):
            return StoreResult(own.id, standing=visit.standing)
        if target is None:
            pages.alias(db, own.id, key)
    url = job.url if moved else visit.url
    url = _public(url) if visit.role == "root" else url
    if not own and len(reading.text) >= MIN_TWIN_LENGTH and "#" not in key and not pages.id_of(db, key):
        twin = duplicates.twin(db, pages.digest_of(reading.title, reading.text), site_of(url))
        if twin:
            pages.alias(db, twin, visit.key)
            return StoreResult(twin, standing="copy")
    page = NewPage(url, key, reading.title, reading.text, reading.features, reading.published, reading.kind, source.id)
    [stored] = pages.put(db, [page], now)
    if key != visit.key:
        pages.alias(db, stored.id, visit.key)
    if visit.role == "root" and not pages.id_of(db, key_of(url)):
        pages.alias(db, stored.id, key_of(url))
    if moved and stored.status != "added":
        pages.move(db, stored.id, url)
    kept = StoreResult(stored.id, stored.status, "feed" if reading.from_feed else None)
    return kept if reading.from_feed else _reconciled(db, kept, key, canonical)


def _public(address: str) -> str:
    """A page's address is shown to every account, so it carries no secret of the source's."""
    url = parse(address)
    return f"{url.origin}{url.pathname}" if safety.has_secret(url) else address


def _may_follow(db: Database, own: StoredPage, reading: ExtractedPage, moved: bool) -> bool:
    """Whether what an address now redirects to is still its page, and not an archive or a maintenance notice."""
    if own.kind == "article" and reading.kind != "article":
        if moved:
            duplicates.withdraw(db, own.id)
        return False
    return moved or duplicates.has_feed_text(db, own.id) or _is_same_story(own, reading)


def _predecessor(db: Database, visit: FrontierRow, reading: ExtractedPage) -> StoredPage | None:
    """The page that this entry's GUID had before its address changed. Some feeds reuse a GUID for every new item."""
    earlier = frontier.by_guid(db, visit.source_id or 0, visit.guid) if visit.guid else None
    page = earlier and duplicates.held(db, earlier.page_id)
    if not earlier or not page or not _is_same_story(page, reading):
        return None
    pages.alias(db, page.id, visit.key)
    if not reading.from_feed:
        # Whether the old address still works, redirects or is gone decides which one is shown.
        frontier.update(db, earlier.id, standing="copy", due_at=0, entry=None)
    return page


def _reconciled(db: Database, kept: StoreResult, key: str, canonical: str | None) -> StoreResult:
    """Merge the page with those that name it as their original, or that it names, whichever came first."""
    claim = key_of(canonical) if canonical and parsed(canonical) and not scope.is_home(canonical) else None
    claim = None if claim == key else claim
    copies = duplicates.claimants(db, key, _CLAIMANTS)
    if not (claim or copies) or not (page := duplicates.held(db, kept.page_id)):
        return kept
    for copy in (duplicates.held(db, other) for other in copies if other != page.id):
        if copy and _is_copy(copy, page):
            duplicates.absorb(db, copy.id, into=page.id)
            kept = kept._replace(status="same") if kept.status == "added" else kept
    named = claim and pages.id_of(db, claim)
    for other in [named] if named else duplicates.claimants(db, claim, _CLAIMANTS) if claim else []:
        original = duplicates.held(db, other) if other != page.id else None
        if original and (named or site_of(original.url) == site_of(page.url)) and _is_copy(page, original):
            duplicates.absorb(db, page.id, into=original.id)
            return StoreResult(original.id, standing="copy", canonical=claim)
    return kept._replace(canonical=claim)


def lose(db: Database, visit: FrontierRow) -> None:
    """An address is gone, or has turned noindex. Its page lives on if another address still gives it."""
    page = duplicates.held(db, visit.page_id)
    if page is None:
        return
    is_shown = key_of(page.url) == visit.key
    others = [other for other in frontier.of_page(db, page.id) if other.id != visit.id and other.key != visit.key]
    if others and is_shown:
        pages.move(db, page.id, _public(others[0].url))
        frontier.update(db, others[0].id, standing=None)
    elif not others and (is_shown or visit.standing != "copy"):
        duplicates.withdraw(db, page.id)


def fill_bookmark(db: Database, job: Job, reading: ExtractedPage | None, now: int) -> StoreResult | None:
    """Give a bookmark its text, or else leave it as a title. It keeps its holder and its address."""
    page = duplicates.held(db, job.visit.bookmark)
    if page is None or page.kind not in ("bookmark", "title"):
        return None
    if reading is None or not reading.text:
        duplicates.withdraw(db, page.id)
        return None
    parts = reading.title or page.title, reading.text, reading.features, reading.published, reading.kind
    [stored] = pages.put(db, [NewPage(page.url, duplicates.key_of(db, page.id), *parts, holder=page.holder)], now)
    return StoreResult(stored.id, stored.status)
