"""Indexes the newest pages at once, which is all of a small library. The background job does the rest."""

from ... import search_index
from ...database import Database

PAGES = 3000
CHARACTERS = 15_000_000


def run(db: Database) -> None:
    count = size = 0
    for (length,) in db.execute("SELECT length(text) FROM texts ORDER BY page_id DESC LIMIT ?", [PAGES]).fetchall():
        count, size = count + 1, size + length
        if size > CHARACTERS:
            break
    search_index.refill(db, count)
