"""Entries, the pages that Latest lists: by date, counted by source, and marked read in batches."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ..common.records import OWNER
from .database import Database
from .page_filter import DATE, PageFilter

NO_SOURCE = 0
"""Stands for the source of a page that has none."""

BATCHES_KEPT = 20
"""How many of a profile's batches can be undone."""

SITE_BACKLOG = 20
"""How many pages `Selection.sites` keeps of a site, beside those published since it was first crawled."""

_FEW_SOURCES = 100  # Up to this many, merging their lists is quicker than filtering the list of all entries.
_SOURCE = "coalesce(pages.source_id, 0)"
_IS_ENTRY = "pages.kind = 'article' AND pages.holder = 0"  # As the indexes spell it.
_SAVED = "SELECT page_id FROM marks WHERE profile_id = :profile AND mark = 'saved'"
_OF_SITE = f"FROM pages INDEXED BY entries_by_source WHERE {_IS_ENTRY} AND {_SOURCE} = +site.value"
_RECENT_OF_SITES = f"""
    SELECT recent.id FROM json_each(:sites) AS site CROSS JOIN pages AS recent
    ON recent.id IN (
        SELECT id FROM (SELECT id {_OF_SITE} ORDER BY {DATE} DESC, id DESC LIMIT {SITE_BACKLOG})
        UNION ALL
        SELECT id {_OF_SITE} AND published IS NOT NULL AND {DATE} > (
            SELECT +first_seen FROM pages WHERE source_id = site.value AND kind = 'article' ORDER BY id LIMIT 1))"""


class Position(NamedTuple):
    """An entry's place in a list, which is sorted by date and then by id."""

    date: int
    page_id: int


@dataclass(frozen=True, kw_only=True)
class Selection:
    """A list of entries. A condition that is None does not apply."""

    pages: PageFilter
    sources: Collection[int] | None = None
    sites: Collection[int] = ()
    """Sources whose back catalogue is left out."""
    up_to: int | None = None
    """The highest page id, which leaves out what arrived later."""
    arrived_since: int | None = None
    after: Position | None = None
    oldest_first: bool = False
    saved: bool | None = None
    """If true, the list is of the profile's saved pages, which need not be entries."""

    @property
    def sql(self) -> str:
        """The FROM and WHERE clauses, to be run with `parameters`."""
        beyond = ">" if self.oldest_first else "<"
        conditions = {
            _IS_ENTRY: not self.saved,
            "pages.first_seen >= :arrived_since": self.arrived_since is not None,
            "pages.id <= :up_to": self.up_to is not None,
            f"{DATE} {beyond}= :date AND ({DATE}, pages.id) {beyond} (:date, :page_id)": self.after is not None,
            f"{_SOURCE} IN (SELECT value FROM json_each(:sources))": self.sources is not None,
            f"({_SOURCE} NOT IN (SELECT value FROM json_each(:sites)) OR pages.id IN ({_RECENT_OF_SITES}))": self.sites,
            self.pages.sql: True,
            f"pages.id {'IN' if self.saved else 'NOT IN'} ({_SAVED})": self.saved is not None,
        }
        is_narrow = self.sources is not None and len(self.sources) <= _FEW_SOURCES
        where = " AND ".join(condition for condition, applies in conditions.items() if applies)
        if self.saved:
            return f"FROM pages NOT INDEXED WHERE {where}"
        return f"FROM pages INDEXED BY {'entries_by_source' if is_narrow else 'entries_by_date'} WHERE {where}"

    @property
    def parameters(self) -> dict[str, Any]:
        own = {"sources": json.dumps(list(self.sources or ())), "sites": json.dumps(list(self.sites))}
        own |= {"up_to": self.up_to, "arrived_since": self.arrived_since}
        return self.pages.parameters | own | (self.after._asdict() if self.after else {})


def positions(db: Database, selection: Selection, limit: int = -1) -> list[Position]:
    direction = "ASC" if selection.oldest_first else "DESC"
    sql = f"SELECT {DATE}, pages.id {selection.sql} ORDER BY {DATE} {direction}, pages.id {direction} LIMIT :limit"
    return list(map(Position._make, db.rows(sql, selection.parameters | {"limit": limit})))


def count_by_source(db: Database, selection: Selection) -> dict[int, int]:
    return dict(db.rows(f"SELECT {_SOURCE}, count(*) {selection.sql} GROUP BY 1", selection.parameters))


def newest_dates(db: Database, sources: Collection[int]) -> dict[int, int]:
    """The date of each source's newest entry, or 0."""
    sql = (
        f"SELECT value, coalesce((SELECT {DATE} {_OF_SITE} ORDER BY {DATE} DESC LIMIT 1), 0) FROM json_each(?) AS site"
    )
    return dict(db.rows(sql, [json.dumps(list(sources))]))


def last_id(db: Database) -> int:
    return db.value("SELECT max(id) FROM pages") or 0


def any_after(db: Database, which: PageFilter, page_id: int) -> bool:
    sql = f"SELECT 1 FROM pages NOT INDEXED WHERE id > :page_id AND {which.sql} LIMIT 1"
    return bool(db.value(sql, which.parameters | {"page_id": page_id}))


def were_removed(db: Database, table: Literal["pages", "picks"], ids: Collection[int]) -> bool:
    """Whether each of the ids was once given to a row, and that row has gone."""
    sql = f"""SELECT count(*) FROM json_each(:ids) WHERE value NOT IN (SELECT id FROM {table})
              AND value BETWEEN 1 AND (SELECT seq FROM sqlite_sequence WHERE name = :table)"""
    return db.value(sql, {"ids": json.dumps(list(ids)), "table": table}) == len(ids)


def version(db: Database, profile: int) -> tuple[int | None, str | None]:
    """A value that changes whenever an entry does, or which of them the profile has read or hidden."""
    sql = """SELECT (SELECT sum(changes) FROM entry_counts WHERE reader IN (0, ?1)),
                    (SELECT group_concat(page_id) FROM marks WHERE profile_id = ?1 AND mark = 'hidden')"""
    return db.row(sql, [profile])


def unread_by_source(db: Database, account: int, profile: int) -> Counter[int]:
    """For each source that has any, how many of its entries the profile has neither read nor hidden."""
    unread = PageFilter(account=account, profile=profile, read=False)
    totals = f"""SELECT source, sum(iif(reader = 0, entries, -entries)) FROM entry_counts
                 WHERE reader IN (0, :profile) AND (NOT owner_only OR :account = {OWNER}) GROUP BY source"""
    hidden = f"""SELECT {_SOURCE}, count(*) FROM marks CROSS JOIN pages ON pages.id = page_id
                 WHERE profile_id = :profile AND mark = 'hidden' AND {unread.sql} GROUP BY 1"""
    return Counter(dict(db.rows(totals, unread.parameters))) - Counter(dict(db.rows(hidden, unread.parameters)))


def add_batch(db: Database, profile: int, pages: Sequence[int], now: int) -> int:
    """Record the pages that were just marked read together, and return the batch's id."""
    sql = "INSERT INTO read_batches (profile_id, read_at, pages) VALUES (?, ?, ?)"
    batch = db.execute(sql, [profile, now, json.dumps(sorted(pages))]).lastrowid or 0
    db.execute(
        """DELETE FROM read_batches WHERE id IN (
               SELECT id FROM read_batches WHERE profile_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)""",
        [profile, BATCHES_KEPT],
    )
    return batch


def take_batch(db: Database, profile: int, batch: int) -> list[int] | None:
    """Forget a batch, and return those of its pages that have not been read again since. None if there is none."""
    if not (row := db.row("SELECT pages, read_at FROM read_batches WHERE id = ? AND profile_id = ?", [batch, profile])):
        return None
    db.execute("DELETE FROM read_batches WHERE id = ?", [batch])
    sql = "SELECT page_id FROM json_each(?) CROSS JOIN reads ON page_id = value AND read_at = ? AND profile_id = ?"
    return db.column(sql, [*row, profile])
