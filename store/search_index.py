"""Keeps the full-text index, an FTS5 table of each page's words as they are written.

Its rows are written at the end of a transaction. FTS5 flushes what it holds whenever another statement might need
undoing, so rows written as they come would make a segment each, and all of those would have to be merged.

The table is contentless, and a row is removed by giving its text again. So any change to what `_row` gives needs a
migration that refills the table.
"""

import json
import re
import unicodedata
from collections.abc import Iterable

from ..common.scripts import OPTIONAL_MARKS, UNSPACED
from .database import Database

CAPITALS, LANGUAGE, BETWEEN_AUTHORS = "\ue000", "\ue001", "\ue002"
"""Private-use characters, which no typed word holds. The first two are prefixes for the column `tags`."""

REFILL_BATCH = 200

_SIGNS = {"C++": "cplusplus", "c++": "cplusplus", "C#": "csharp", "c#": "csharp", "F#": "fsharp", "f#": "fsharp"}
_ASCII = bytes(range(128))
_SHORT_CAPITALS = re.compile(r"[A-Z][A-Z](?<!\w..)[A-Z]{0,3}(?!\w)")
_NOT_PLAIN = "\xad\u0590-\u1dff\u200c\u200d\u2060\u3040-\ud7ff\uf900-\uffef"
_NOT_PLAIN_RUN = re.compile(f"([{_NOT_PLAIN}][ {_NOT_PLAIN}]{{0,500}})")  # Bounded, as normalising can be quadratic.
_OPTIONAL = re.compile(f"[{OPTIONAL_MARKS}]")
_UNSPACED_RUN = re.compile(f"([{UNSPACED}]+)")

_COLUMNS = "rowid, title, text, authors, tags"


def searchable(text: str) -> str:
    """Text as FTS5 must see it to find `C++`, `C#`, ligatures, and words in scripts without spaces."""
    if "++" in text or "#" in text:
        for name, spelling in _SIGNS.items():
            text = text.replace(name, spelling)
    # Most text is nearly all ASCII, which is much quicker to drop from bytes than to pass over with a pattern.
    if text.isascii() or not _NOT_PLAIN_RUN.search(text.encode().translate(None, _ASCII).decode()):
        return text
    parts = _NOT_PLAIN_RUN.split(text)
    parts[1::2] = _plain("\0".join(parts[1::2])).split("\0")
    return "".join(parts)


def _plain(text: str) -> str:
    parts = _UNSPACED_RUN.split(_OPTIONAL.sub("", unicodedata.normalize("NFKC", text)))
    parts[1::2] = map(" ".join, parts[1::2])
    return " ".join(parts)


def _row(page_id: int, title: str, text: str, authors: str | None, language: str | None) -> tuple[object, ...]:
    capitals = sorted({*_SHORT_CAPITALS.findall(title), *_SHORT_CAPITALS.findall(text)})
    tags = " ".join([LANGUAGE + (language or ""), *(CAPITALS + word for word in capitals)])
    names = f" {BETWEEN_AUTHORS} ".join(json.loads(authors)) if authors else ""
    return page_id, searchable(title), searchable(text), searchable(names), tags


def _rows(db: Database, page_ids: Iterable[int]) -> list[tuple[object, ...]]:
    sql = """SELECT pages.id, title, text, authors, language
             FROM json_each(?) CROSS JOIN pages ON pages.id = value CROSS JOIN texts ON page_id = value"""
    return [_row(*stored) for stored in db.rows(sql, [json.dumps(sorted(page_ids))])]


def add(db: Database, page_ids: Iterable[int]) -> None:
    """Index pages as they are now stored."""
    db.execute_last(f"INSERT INTO search ({_COLUMNS}) VALUES (?, ?, ?, ?, ?)", _rows(db, page_ids))


def remove(db: Database, page_id: int) -> None:
    """Call before a page's title, text, authors or language changes, and before it is deleted."""
    if not db.rows("DELETE FROM search_backlog WHERE page_id = ? RETURNING 1", [page_id]):
        sql = f"INSERT INTO search (search, {_COLUMNS}) VALUES ('delete', ?, ?, ?, ?, ?)"
        db.execute_last(sql, _rows(db, [page_id]))


def has_backlog(db: Database) -> bool:
    """Whether some pages are still only in the stemmed index that format 5 had."""
    return bool(db.value("SELECT 1 FROM search_backlog LIMIT 1"))


def needs_refill(db: Database) -> bool:
    """Whether the stemmed index is still there, as it is when pruning took the last of the backlog."""
    return bool(db.value("SELECT 1 FROM sqlite_master WHERE name = 'stemmed_search'"))


def refill(db: Database, count: int = REFILL_BATCH) -> bool:
    """Index the newest pages of the backlog, and say whether any are left. The old index goes with the last."""
    with db.write(durable=False):
        newest = "SELECT page_id FROM search_backlog ORDER BY page_id DESC LIMIT ?"
        add(db, db.column(f"DELETE FROM search_backlog WHERE page_id IN ({newest}) RETURNING page_id", [count]))
        if has_backlog(db):
            return True
        db.execute("DROP TABLE IF EXISTS stemmed_search")
        return False
