"""Storing pages so that one story under many addresses is one page, and two stories never are."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ...common.addresses import key_of, site_of
from ...common.records import NewPage
from ...common.stories import same_story, titles_agree
from ...store import duplicates, frontier, pages, rechecks
from ...store.crawl_records import READY, FrontierRow, Provenance
from ...store.database import Database
from ...store.pages import StoredPage
from .. import options
from ..urls import safety, scope
from ..urls.parsed import parse, parsed
from . import decide

MIN_DUPLICATE_LENGTH = 100
"""Texts shorter than this may be equal by chance."""

_CANONICAL_REFERRERS = 4


class StoreResult(NamedTuple):
    page_id: int
    status: Literal["added", "changed", "same"] = "same"
    standing: Provenance | None = None
    canonical: str | None = None


def shown_address(visit: FrontierRow, address: str) -> str:
    """A page's address may be shown to every account, so it carries no secret of the source's."""
    url = parse(address)
    return f"{url.origin}{url.pathname}" if visit.role == "root" and safety.has_secret(url) else address


def is_shown(visit: FrontierRow, page: StoredPage) -> bool:
    """Whether the page is shown under this address."""
    own = {visit.key, key_of(shown_address(visit, visit.url))}
    return not own.isdisjoint([key_of(page.url), key_of(page.url, fragment=True)])


def other_addresses(db: Database, visit: FrontierRow, page_id: int) -> list[FrontierRow]:
    return [other for other in frontier.of_page(db, page_id) if other.key != visit.key]


def predecessor(db: Database, visit: FrontierRow, page: NewPage, *, from_feed: bool) -> StoredPage | None:
    """The page that this entry's GUID had before its address changed. Some feeds reuse a GUID for every new item."""
    earlier = frontier.by_guid(db, visit.source_id or 0, visit.guid) if visit.guid else None
    held = earlier and pages.get(db, earlier.page_id)
    if not earlier or not held or earlier.id == visit.id:
        return None
    is_teaser = from_feed or earlier.standing == Provenance.FEED
    if not (same_story(held, page) or (is_teaser and held.title == page.title)):
        return None
    pages.alias(db, held.id, visit.key)
    if earlier.standing == Provenance.FEED and visit.key.partition("?")[0] != earlier.key.partition("?")[0]:
        pages.move(db, held.id, visit.url)
        frontier.supersede(db, [earlier.id])
        return held._replace(url=visit.url)
    if not from_feed:
        # Whether the old address still works, redirects or is gone decides which one is shown.
        frontier.update(db, earlier.id, standing=Provenance.COPY, due_at=READY, entry=None, etag=None, modified=None)
    return held


def original_of(db: Database, page: NewPage, alike: list[FrontierRow], *, from_feed: bool) -> StoredPage | None:
    """The stored page of which a new address gives a copy. The `alike` addresses gave the same fingerprint."""
    if "#" in page.key or (len(page.text) < MIN_DUPLICATE_LENGTH and not from_feed):
        return None
    exact = duplicates.exact_duplicate(db, pages.digest_of(page.title, page.text), site_of(page.url))
    for page_id in dict.fromkeys(filter(None, [exact, *(row.page_id for row in alike if row.doubted_at is None)])):
        if (held := pages.get(db, page_id)) and titles_agree(held.title, page.title):
            same_path = key_of(held.url).partition("?")[0] == page.key.partition("?")[0]
            if (same_path and same_story(held, page)) or (held.text == page.text and not from_feed):
                return held
    return None


def follow_canonical(db: Database, stored: StoreResult, key: str, canonical: str | None) -> StoreResult:
    """Merge the page with those that name it as their original, or that it names, whichever came first."""
    claim = key_of(canonical) if canonical and parsed(canonical) and not scope.is_home(canonical) else None
    claim = None if claim == key else claim
    copies = duplicates.canonical_referrers(db, key, _CANONICAL_REFERRERS)
    if not (claim or copies) or not (page := pages.get(db, stored.page_id)):
        return stored
    for copy in copies:
        if _absorb(db, pages.get(db, copy), into=page) and stored.status == "added":
            stored = stored._replace(status="same")
    if not claim:
        return stored
    named = pages.id_of(db, claim)
    for other in [named] if named else duplicates.canonical_referrers(db, claim, _CANONICAL_REFERRERS):
        original = pages.get(db, other)
        if original and (named or site_of(original.url) == site_of(page.url)) and _absorb(db, page, into=original):
            return StoreResult(original.id, standing=Provenance.COPY, canonical=claim)
    return stored._replace(canonical=claim)


def _absorb(db: Database, copy: StoredPage | None, *, into: StoredPage) -> bool:
    if not (copy and copy.id != into.id and decide.is_copy(copy, into) and pages.may_merge(db, copy.id, into=into.id)):
        return False
    pages.merge(db, copy.id, into=into.id)
    return True


def join_parts(db: Database, source_id: int, page_id: int, addresses: Sequence[str]) -> None:
    """Make the addresses of an article's later parts lead to its page, and never be crawled by themselves."""
    for address in addresses:
        key = key_of(address)
        if not pages.alias(db, page_id, key) and pages.remove(db, [pages.id_of(db, key) or 0]):
            pages.alias(db, page_id, key)
        frontier.add(db, source_id, [options.own_lead(address, "page", key)])
        if (row := frontier.by_key(db, source_id, key)) and row.role == "page":
            frontier.supersede(db, [row.id])


def lose(db: Database, visit: FrontierRow) -> None:
    """An address is gone, or has turned noindex. Its page lives on if another address still gives it."""
    if not (page := pages.get(db, visit.page_id)):
        return
    if others := other_addresses(db, visit, page.id):
        if _hand_over(db, visit, page, others[0]):
            frontier.update(db, others[0].id, standing=None)
    elif not any(other.id != visit.id for other in frontier.of_page(db, page.id)):
        duplicates.withdraw(db, page.id)


def part(db: Database, visit: FrontierRow, page: StoredPage) -> None:
    """Free an address from a page that it shared. The ratings stay with that page's story."""
    others = [row for row in frontier.of_page(db, page.id, failing_too=True) if row.key != visit.key]
    if others:
        _hand_over(db, visit, page, others[0])
    if others or not (is_shown(visit, page) or visit.standing == Provenance.COPY):
        duplicates.detach(db, visit.key)
    else:
        duplicates.set_aside(db, page)
    frontier.update(db, visit.id, page_id=None, standing=None)


def replace_story(db: Database, page: StoredPage) -> None:
    """Make way for another story at a page's address. Its other addresses are read again."""
    rechecks.addresses_of(db, page.id)
    duplicates.set_aside(db, page)


def drop_unconfirmed(db: Database, key: str, *, but: StoredPage) -> None:
    """A known story has moved to this key, so another text that was stored there on weak evidence was a notice."""
    page = pages.get(db, pages.id_of(db, key))
    row = page and page.id != but.id and not same_story(page, but) and frontier.main_row_of(db, page.id)
    if page and row and row.standing == Provenance.UNCONFIRMED and not duplicates.is_claimed(db, page.id):
        replace_story(db, page)


def _hand_over(db: Database, visit: FrontierRow, page: StoredPage, heir: FrontierRow) -> bool:
    """Show the page under another address, if it is shown under this one."""
    if shown := is_shown(visit, page):
        pages.move(db, page.id, shown_address(heir, heir.url))
    return shown
