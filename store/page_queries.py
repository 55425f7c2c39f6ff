"""Reading pages."""

import json
from collections.abc import Iterable
from typing import Any

from ..common.dates import moment
from ..common.records import Page
from .database import Database

_COLUMNS = "pages.id, url, title, site, language, published, first_seen, minutes, keywords, words, excerpt"
_TEXT = "(SELECT text FROM texts WHERE page_id = pages.id)"


def _page(row: Any) -> Page:
    page_id, url, title, site, language, published, first_seen, minutes, keywords, words, excerpt, text = row
    dates = None if published is None else moment(published), moment(first_seen)
    return Page(
        page_id, url, title, site, language, *dates, minutes, json.loads(keywords), json.loads(words), excerpt, text
    )


def by_id(db: Database, ids: Iterable[int], *, text: bool = False) -> dict[int, Page]:
    """Those of the pages that exist, in the order asked for."""
    sql = f"SELECT {_COLUMNS}, {_TEXT if text else 'NULL'} FROM json_each(?) CROSS JOIN pages ON pages.id = value"
    return {row[0]: _page(row) for row in db.rows(sql, [json.dumps(list(ids))])}


def is_visible(db: Database, page_id: int, account: int) -> bool:
    return bool(db.value("SELECT 1 FROM pages WHERE id = ? AND holder IN (0, ?)", [page_id, account]))


def table_ids(db: Database, *, predetermined: bool, limit: int = -1, offset: int = 0) -> list[int]:
    """The pages in the predetermined-URL table or the recommendation table, oldest first."""
    table = "predetermined_url_table" if predetermined else "recommendation_table"
    return db.column(f"SELECT id FROM {table} ORDER BY id LIMIT ? OFFSET ?", [limit, offset])


def any_articles(db: Database) -> bool:
    return bool(db.value("SELECT 1 FROM pages WHERE kind = 'article' AND holder = 0 LIMIT 1"))


def titles(db: Database, ids: Iterable[int]) -> dict[int, tuple[str, str]]:
    """The address and title of each page."""
    sql = "SELECT pages.id, url, title FROM json_each(?) CROSS JOIN pages ON pages.id = value"
    return {page: (url, title) for page, url, title in db.rows(sql, [json.dumps(list(ids))])}
