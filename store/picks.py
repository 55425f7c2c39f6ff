"""Daily picks: the pages that each profile's feed, apps and digest were given."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from .database import Database
from .page_filter import PageFilter


class Pick(NamedTuple):
    id: int
    page_id: int
    picked_at: int
    rank: int
    reason: str
    mailed: bool

    @property
    def date(self) -> int:
        """Readers sort by date, so each of a day's picks is a second older than the better one before it."""
        return self.picked_at - self.rank


_SELECT = "SELECT picks.id, page_id, picked_at, rank, reason, mailed FROM picks CROSS JOIN pages ON pages.id = page_id"


def picked_pages(db: Database, profile: int) -> set[int]:
    return set(db.column("SELECT page_id FROM picks WHERE profile_id = ?", [profile]))


def any_between(db: Database, profile: int, start: int, end: int) -> bool:
    sql = "SELECT 1 FROM picks WHERE profile_id = ? AND picked_at >= ? AND picked_at < ? LIMIT 1"
    return bool(db.value(sql, [profile, start, end]))


def between(db: Database, which: PageFilter, start: int, end: int) -> list[Pick]:
    """The picks of the filter's profile: the latest day first, and within it the best first."""
    sql = f"""{_SELECT} WHERE profile_id = :profile AND picked_at >= :start AND picked_at < :end AND {which.sql}
              ORDER BY picked_at DESC, rank"""
    return list(map(Pick._make, db.rows(sql, which.parameters | {"start": start, "end": end})))


def by_id(db: Database, which: PageFilter, ids: Iterable[int]) -> dict[int, Pick]:
    sql = f"{_SELECT} WHERE picks.id IN (SELECT value FROM json_each(:ids)) AND +profile_id = :profile AND {which.sql}"
    return {row[0]: Pick(*row) for row in db.rows(sql, which.parameters | {"ids": json.dumps(list(ids))})}


def add(db: Database, profile: int, chosen: Iterable[tuple[int, str]], now: int, forget_before: int) -> None:
    """`chosen` is each page's id and reason, the best first."""
    db.execute("DELETE FROM picks WHERE profile_id = ? AND picked_at < ?", [profile, forget_before])
    db.execute_many(
        """INSERT OR IGNORE INTO picks (profile_id, page_id, picked_at, rank, reason)
           SELECT ?, id, ?, ?, ? FROM pages WHERE id = ?""",
        [(profile, now, rank, reason, page) for rank, (page, reason) in enumerate(chosen)],
    )


def set_mailed(db: Database, picks: Iterable[Pick], mailed: bool) -> None:
    db.execute_many("UPDATE picks SET mailed = ? WHERE id = ?", [(mailed, pick.id) for pick in picks])
