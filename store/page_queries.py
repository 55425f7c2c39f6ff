"""Reading pages."""

import json
from collections.abc import Iterable
from typing import Any

from ..common import articles
from ..common.dates import moment
from ..common.records import Enclosure, Page
from .database import Database
from .page_filter import PageFilter, visible_to

_SELECT = """SELECT pages.id, pages.url, pages.title, site, language, published, first_seen, minutes, keywords, words,
                    excerpt, authors, image, comments_url, enclosure, source_id, sources.title,
                    (SELECT text FROM texts WHERE :text AND page_id = pages.id),
                    iif(:html, coalesce((SELECT html FROM articles WHERE page_id = pages.id), x''), NULL)
             FROM json_each(:ids) CROSS JOIN pages ON pages.id = value LEFT JOIN sources ON sources.id = source_id"""


def _page(row: Any) -> Page:
    page_id, url, title, site, language, published, first_seen, minutes, keywords, words, excerpt, *rest = row
    authors, image, comments_url, enclosure, source_id, source_title, text, html = rest
    return Page(
        id=page_id,
        url=url,
        title=title,
        site=site,
        language=language,
        published=None if published is None else moment(published),
        first_seen=moment(first_seen),
        minutes=minutes,
        keywords=json.loads(keywords),
        words=json.loads(words),
        excerpt=excerpt,
        authors=json.loads(authors) if authors else [],
        image=image,
        comments_url=comments_url,
        enclosure=Enclosure(*json.loads(enclosure)) if enclosure else None,
        source_id=source_id,
        source_title=source_title,
        text=text,
        html=None if html is None else articles.unpack(html),
    )


def by_id(db: Database, ids: Iterable[int], *, text: bool = False, html: bool = False) -> dict[int, Page]:
    """Those of the pages that exist, in the order asked for."""
    return {row[0]: _page(row) for row in db.rows(_SELECT, {"ids": json.dumps(list(ids)), "text": text, "html": html})}


def matching(db: Database, which: PageFilter, among: Iterable[int] | None = None, *, limit: int = -1) -> list[int]:
    """The ids of the pages that pass the filter: in no set order, or else those of `among` in its order."""
    table = "pages" if among is None else "json_each(:among) CROSS JOIN pages ON pages.id = value"
    given = {"among": json.dumps(list(among or ())), "limit": limit}
    return db.column(f"SELECT pages.id FROM {table} WHERE {which.sql} LIMIT :limit", which.parameters | given)


def count(db: Database, which: PageFilter) -> int:
    return db.value(f"SELECT count(*) FROM pages WHERE {which.sql}", which.parameters)


def is_visible(db: Database, page_id: int, account: int) -> bool:
    return bool(matching(db, visible_to(account), [page_id]))


def visible_id(db: Database, key: str, account: int) -> int | None:
    """The page with this key that the account may see: the one from a source, else its own bookmark."""
    which = visible_to(account)
    sql = f"""SELECT page_id FROM addresses JOIN pages ON pages.id = page_id
              WHERE key = :key AND addresses.holder IN (0, :account) AND {which.sql} ORDER BY addresses.holder"""
    return db.value(sql, which.parameters | {"key": key})


def titles(db: Database, ids: Iterable[int]) -> dict[int, tuple[str, str]]:
    """The address and title of each page."""
    sql = "SELECT pages.id, url, title FROM json_each(?) CROSS JOIN pages ON pages.id = value"
    return {page: (url, title) for page, url, title in db.rows(sql, [json.dumps(list(ids))])}
