"""What the crawler asks and changes when it decides which page an address gives."""

from ..common.addresses import key_of
from ..common.records import PUBLIC, PageKind
from . import pages
from .crawl_records import Provenance
from .database import Database
from .pages import UNCLAIMED, StoredPage


def a_key_of(db: Database, page_id: int) -> str:
    """A key under which `pages.put` finds this page."""
    sql = "SELECT key FROM addresses JOIN pages ON id = page_id AND pages.holder = addresses.holder WHERE id = ?"
    return db.value(sql, [page_id])


def exact_duplicate(db: Database, digest: int, site: str) -> int | None:
    """A public page of the site with this very title and text."""
    return db.value("SELECT id FROM pages WHERE digest = ? AND site = ? AND holder = 0 LIMIT 1", [digest, site])


def canonical_referrers(db: Database, key: str, limit: int) -> list[int]:
    """Pages that name this key as their original."""
    return db.column("SELECT page_id FROM visits WHERE canonical = ? AND page_id NOT NULL LIMIT ?", [key, limit])


def has_feed_text(db: Database, page_id: int) -> bool:
    """Whether the page's text only ever came from a feed."""
    sql = f"SELECT min(standing IS '{Provenance.FEED}') FROM visits WHERE page_id = ?"
    return bool(db.value(sql, [page_id]))


def is_claimed(db: Database, page_id: int) -> bool:
    """Whether anyone has rated, saved or hidden the page."""
    return not db.value(f"SELECT 1 FROM pages WHERE id = ? AND {UNCLAIMED}", [page_id])


def last_page_id(db: Database) -> int:
    return db.value("SELECT max(id) FROM pages") or 0


def has_page_up_to(db: Database, source_id: int | None, page_id: int) -> bool:
    return bool(db.value("SELECT 1 FROM pages WHERE source_id = ? AND id <= ? LIMIT 1", [source_id, page_id]))


def detach(db: Database, key: str) -> None:
    """Free a key from its public page, also where it came to that page with someone's bookmark."""
    db.execute("DELETE FROM addresses WHERE key = ? AND page_id = ?", [key, pages.id_of(db, key)])


def set_aside(db: Database, page: StoredPage) -> None:
    """Free all of a page's keys for other stories. It is removed, or if it is claimed, kept under a fragment."""
    if pages.remove(db, [page.id]):
        return
    url = f"{page.url.partition('#')[0]}#earlier-{page.id}"
    db.execute("UPDATE visits SET page_id = NULL, standing = NULL WHERE page_id = ?", [page.id])
    db.execute("DELETE FROM addresses WHERE page_id = ?", [page.id])
    db.execute("INSERT INTO addresses VALUES (?, ?, ?)", [key_of(url, fragment=True), PUBLIC, page.id])
    pages.move(db, page.id, url)
    withdraw(db, page.id)


def adopt(db: Database, page_id: int, source_id: int) -> None:
    """Give a page to the source that has found it, unless it has one."""
    db.execute("UPDATE pages SET source_id = ? WHERE id = ? AND source_id IS NULL", [source_id, page_id])


def give_up_waiting(db: Database, bookmark: int) -> None:
    """Leave a bookmark as a title, unless it has its text."""
    db.execute("UPDATE pages SET kind = 'title' WHERE id = ? AND kind = 'bookmark'", [bookmark])


def wait_again(db: Database, bookmark: int) -> None:
    """Have a bookmark that was left as a title fetched by the next crawl."""
    sql = "UPDATE pages SET kind = 'bookmark' WHERE id = ? AND kind = 'title' AND holder > 0"
    if db.execute(sql, [bookmark]).rowcount:
        db.execute("DELETE FROM visits WHERE bookmark = ? AND hold_until IS NULL", [bookmark])


def withdraw(db: Database, page_id: int, kind: PageKind = "title") -> None:
    """Stop recommending a page. It keeps its ratings and what text it has."""
    db.execute("UPDATE pages SET kind = ?1 WHERE id = ?2 AND kind NOT IN (?1, 'blocked')", [kind, page_id])
