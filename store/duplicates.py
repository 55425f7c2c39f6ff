"""What the crawler asks about stored pages when it decides whether two addresses are one page."""

from typing import NamedTuple

from ..common.records import PageKind
from . import pages
from .database import Database


class StoredPage(NamedTuple):
    id: int
    url: str
    title: str
    text: str
    kind: PageKind
    published: int | None
    holder: int


def held(db: Database, page_id: int | None) -> StoredPage | None:
    sql = "SELECT id, url, title, text, kind, published, holder FROM pages JOIN texts ON page_id = id WHERE id = ?"
    row = page_id and db.row(sql, [page_id])
    return StoredPage._make(row) if row else None


def key_of(db: Database, page_id: int) -> str:
    """A key under which `pages.put` finds this page."""
    sql = "SELECT key FROM addresses JOIN pages ON id = page_id AND pages.holder = addresses.holder WHERE id = ?"
    return db.value(sql, [page_id])


def twin(db: Database, digest: int, site: str) -> int | None:
    """A public page of the site with this very title and text."""
    return db.value("SELECT id FROM pages WHERE digest = ? AND site = ? AND holder = 0 LIMIT 1", [digest, site])


def claimants(db: Database, key: str, limit: int) -> list[int]:
    """Pages that name this key as their original."""
    return db.column("SELECT page_id FROM visits WHERE canonical = ? AND page_id NOT NULL LIMIT ?", [key, limit])


def has_feed_text(db: Database, page_id: int) -> bool:
    """Whether the page's text only ever came from a feed."""
    return bool(db.value("SELECT min(standing IS 'feed') FROM visits WHERE page_id = ?", [page_id]))


def absorb(db: Database, page_id: int, *, into: int) -> None:
    """Merge a page into another, whose text its addresses will not overwrite."""
    db.execute("UPDATE visits SET page_id = ?, standing = 'copy' WHERE page_id = ?", [into, page_id])
    pages.merge(db, page_id, into=into)


def detach(db: Database, key: str) -> None:
    """Free a key from its public page, also where it came to that page with someone's bookmark."""
    db.execute("DELETE FROM addresses WHERE key = ? AND page_id = ?", [key, pages.id_of(db, key)])


def adopt(db: Database, page_id: int, source_id: int) -> None:
    """Give a page to the source that has found it, unless it has one."""
    db.execute("UPDATE pages SET source_id = ? WHERE id = ? AND source_id IS NULL", [source_id, page_id])


def withdraw(db: Database, page_id: int) -> None:
    """Stop recommending a page, or waiting for its text. It keeps its ratings and what text it has."""
    db.execute("UPDATE pages SET kind = 'title' WHERE id = ? AND kind != 'title'", [page_id])
