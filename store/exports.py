"""Reading out what an account may take with it, and copying the whole file."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

from ..common.articles import unpack
from ..common.errors import StoreError
from ..common.records import OWNER, Enclosure
from . import page_states
from .database import Database
from .page_filter import VISIBLE_TO_PROFILE

_BATCH = 500
_KEYS = "(SELECT json_group_array(key) FROM addresses WHERE page_id = pages.id AND holder = pages.holder)"
_OF_PROFILE = f"profile_id = :profile AND {VISIBLE_TO_PROFILE}"
_OWN = "SELECT page_id FROM {} JOIN profiles ON profiles.id = profile_id WHERE account_id = :account"


def pages_of(db: Database, account: int) -> Iterator[dict[str, Any]]:
    """In order of id: the account's own pages, and of the public ones all for the owner, else those it has touched."""
    tables = ["ratings", "marks", "notes", *(table for table, _ in page_states.TABLES.values())]
    touched = "1" if account == OWNER else f"NOT owner_only AND id IN ({' UNION '.join(map(_OWN.format, tables))})"
    ids = db.column(
        f"SELECT id FROM pages WHERE holder = :account OR holder = 0 AND {touched} ORDER BY id", {"account": account}
    )
    sql = f"""SELECT url, {_KEYS} AS keys, title, text, language, published, first_seen, kind, holder > 0 AS private,
                     source_id AS source, predetermined, owner_only, html, authors, image, comments_url, enclosure
              FROM pages JOIN texts ON texts.page_id = id LEFT JOIN articles ON articles.page_id = id
              WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id"""
    for start in range(0, len(ids), _BATCH):
        for page in list(db.query(sql, [json.dumps(ids[start : start + _BATCH])])):
            yield page | {
                "keys": json.loads(page["keys"]),
                "private": bool(page["private"]),
                "owner_only": bool(page["owner_only"]),
                "html": unpack(page["html"]),
                "authors": json.loads(page["authors"] or "[]"),
                "enclosure": page["enclosure"] and Enclosure(*json.loads(page["enclosure"]))._asdict(),
            }


def keys_of(db: Database, pages: Iterable[int]) -> dict[int, tuple[str, list[str]]]:
    """The address and keys of each page that exists."""
    sql = f"SELECT pages.id, url, {_KEYS} FROM json_each(?) CROSS JOIN pages ON pages.id = value WHERE holder >= 0"
    return {page: (url, json.loads(keys)) for page, url, keys in db.rows(sql, [json.dumps(list(pages))])}


def ratings_of(db: Database, profile: int) -> list[tuple[int, int, bool, int]]:
    """Page, stars, whether imported, and when; oldest first. A member gets none of a page that is private."""
    sql = f"SELECT page_id, stars, imported, rated_at FROM ratings WHERE {_OF_PROFILE} ORDER BY id"
    return db.rows(sql, {"profile": profile})


def marks_of(db: Database, profile: int) -> list[tuple[int, Literal["saved", "hidden"], int]]:
    """Page, mark and when; oldest first."""
    sql = f"SELECT page_id, mark, marked_at FROM marks WHERE {_OF_PROFILE} ORDER BY rowid"
    return db.rows(sql, {"profile": profile})


def articles_of(db: Database, source: int) -> list[int]:
    return db.column("SELECT id FROM pages WHERE source_id = ? AND holder = 0 AND kind = 'article'", [source])


def articles_among(db: Database, pages: Iterable[int]) -> list[int]:
    sql = "SELECT id FROM pages WHERE id IN (SELECT value FROM json_each(?)) AND kind = 'article'"
    return db.column(sql, [json.dumps(list(pages))])


def copy_to(db: Database, path: Path) -> None:
    """One state of the library, whatever is being written meanwhile, as a single file."""
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as copy:
            copy.execute("PRAGMA journal_mode = off")
            db.conn.backup(copy)
            copy.execute("PRAGMA journal_mode = delete")
            copy.execute("DELETE FROM segments")
    except sqlite3.Error as error:
        raise StoreError(f"The backup could not be written: {error}") from error
