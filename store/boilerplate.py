"""The paragraphs that recur across each source's pages."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from .database import Database


class SamplePage(NamedTuple):
    url: str
    title: str
    text: str
    is_entry: bool
    has_feed_text: bool


def of_source(db: Database, source_id: int) -> frozenset[str]:
    return frozenset(db.column("SELECT paragraph FROM boilerplate WHERE source_id = ?", [source_id]))


def add(db: Database, source_id: int, paragraphs: Iterable[str], keep: int) -> None:
    """Only the latest `keep` of a source's paragraphs stay."""
    sql = "INSERT OR IGNORE INTO boilerplate (source_id, paragraph) VALUES (?, ?)"
    db.execute_many(sql, [(source_id, paragraph) for paragraph in paragraphs])
    db.execute(
        """DELETE FROM boilerplate WHERE rowid IN (
               SELECT rowid FROM boilerplate WHERE source_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)""",
        [source_id, keep],
    )


def latest_pages(db: Database, source_id: int, count: int, longest: int) -> list[SamplePage]:
    """A source's latest articles, but for those whose text is longer than `longest`."""
    rows = db.rows(
        """SELECT latest.url, title, text, max(role = 'entry'), min(standing IS 'feed') FROM (
               SELECT id, url, title FROM pages WHERE source_id = ? AND kind = 'article' ORDER BY id DESC LIMIT ?
           ) AS latest CROSS JOIN texts ON texts.page_id = latest.id CROSS JOIN visits ON visits.page_id = latest.id
           WHERE length(text) <= ? GROUP BY latest.id""",
        [source_id, count, longest],
    )
    return list(map(SamplePage._make, rows))


def uncleaned(db: Database) -> dict[int, list[str]]:
    """For each source, the paragraphs that its stored pages may still have."""
    sql = "SELECT source_id, json_group_array(paragraph) FROM boilerplate WHERE NOT cleaned GROUP BY source_id"
    return {source_id: json.loads(paragraphs) for source_id, paragraphs in db.rows(sql)}


def pages_with(db: Database, source_id: int, paragraphs: list[str]) -> list[int]:
    """The source's articles that have one of the paragraphs."""
    return db.column(
        """SELECT id FROM pages CROSS JOIN texts ON page_id = id WHERE source_id = ? AND kind = 'article' AND EXISTS (
               SELECT 1 FROM json_each(?) WHERE instr(char(10) || text || char(10), char(10) || value || char(10)))""",
        [source_id, json.dumps(paragraphs)],
    )


def set_cleaned(db: Database, source_id: int) -> None:
    db.execute("UPDATE boilerplate SET cleaned = 1 WHERE source_id = ? AND NOT cleaned", [source_id])
