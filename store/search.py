"""Full-text search with FTS5.

Its rows are written at the end of a transaction. FTS5 flushes what it holds whenever another statement might need
undoing, so rows written as they come would make a segment each, and all of those would have to be merged.
"""

import re

from .database import Database
from .page_filter import visible_to

RANKED_MATCHES = 2000
"""How many matches are ranked, newest first, among titles and again among whole pages."""

_UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff])")
_SIGNS = re.compile(r"#(?<=[CcFf]#)|\+\+(?<=[Cc]\+\+)")
_PARTS = re.compile(r'"([^"]*)"|([^\s"]+)')


def _searchable(text: str) -> str:
    """Text as FTS5 must see it to find `C++`, `C#` and words in scripts without spaces.

    A row is removed by giving its text again, so a change to this function needs a migration that refills the table.
    """
    if "++" in text or "#" in text:
        text = _SIGNS.sub(lambda sign: "sharp" if sign[0] == "#" else "plusplus", text)
    return text if text.isascii() else _UNSPACED.sub(r" \1 ", text)


def add(db: Database, pages: list[tuple[int, str, str]]) -> None:
    """Each page's id, title and text."""
    rows = [(page_id, _searchable(title), _searchable(text)) for page_id, title, text in pages]
    db.execute_last("INSERT INTO search (rowid, title, text) VALUES (?, ?, ?)", rows)


def remove(db: Database, page_id: int) -> None:
    """Call while the page still has the title and text that were added."""
    stored = db.row("SELECT title, text FROM pages JOIN texts ON page_id = id WHERE id = ?", [page_id])
    sql = "INSERT INTO search (search, rowid, title, text) VALUES ('delete', ?, ?, ?)"
    db.execute_last(sql, [[page_id, *map(_searchable, stored)]])


def _phrase(text: str) -> str:
    """Typed text as one FTS5 string, in which nothing is syntax."""
    return '"' + re.sub('["\x00\ud800-\udfff]', " ", _searchable(text)) + '"'


def matches(db: Database, query: str, account: int, limit: int, offset: int) -> list[int]:
    """Pages with all of the words and "quoted phrases", best first, that the account may see."""
    words = " ".join(
        _phrase(quoted or word) for quoted, word in _PARTS.findall(query) if re.search(r"\w", quoted + word)
    )
    if not words:
        return []
    found: dict[int, None] = {}
    which = visible_to(account)
    for match in (f"title : ({words})", words):
        found |= dict.fromkeys(
            db.column(
                f"""SELECT id FROM (
                       SELECT id, kind, bm25(search, 5, 1) AS relevance
                       FROM search CROSS JOIN pages ON id = search.rowid
                       WHERE search MATCH :match AND {which.sql} AND kind NOT IN ('blocked', 'shell')
                       ORDER BY search.rowid DESC LIMIT {RANKED_MATCHES})
                   ORDER BY kind = 'listing', relevance, id LIMIT :limit""",
                which.parameters | {"match": match, "limit": offset + limit},
            )
        )
        if len(found) >= offset + limit:
            break
    return list(found)[offset : offset + limit]


def containing(db: Database, phrases: list[str]) -> str:
    """The ids of all pages that hold any of the phrases, joined by commas."""
    sql = "SELECT group_concat(rowid) FROM search WHERE search MATCH ?"
    return db.value(sql, [" OR ".join(map(_phrase, phrases))]) or ""
