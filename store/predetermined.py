"""The predetermined-URL table: the pages that the owner named, and those picked automatically for one profile."""

import json
from collections.abc import Iterable

from ..common.records import Predetermined
from .database import Database
from .page_filter import PageFilter

_IS_RATED = "EXISTS (SELECT 1 FROM ratings WHERE (page_id, profile_id) = (picks.page_id, picks.profile_id))"


def named(db: Database) -> list[int]:
    """The pages that the owner named. They are in every profile's predetermined-URL table."""
    return db.column("SELECT id FROM pages WHERE predetermined > 0")


def move(db: Database, pages: Iterable[int], to: Predetermined) -> None:
    """Name pages for the predetermined-URL table, or return them to every profile's recommendation table."""
    rows = [[page] for page in pages]
    db.execute_many(f"UPDATE pages SET predetermined = {to} WHERE id = ?", rows)
    if to == Predetermined.NO:
        db.execute_many("DELETE FROM predetermined_picks WHERE page_id = ?", rows)


def picks(db: Database, profile: int) -> list[int]:
    return db.column("SELECT page_id FROM predetermined_picks WHERE profile_id = ?", [profile])


def add_picks(db: Database, profile: int, pages: Iterable[int]) -> None:
    sql = "INSERT OR IGNORE INTO predetermined_picks SELECT ?, id FROM pages WHERE id = ?"
    db.execute_many(sql, [(profile, page) for page in pages])


def drop_picks(db: Database, profile: int, pages: Iterable[int]) -> None:
    """Return pages to a profile's recommendation table, but for those that it has rated."""
    sql = f"DELETE FROM predetermined_picks AS picks WHERE profile_id = ? AND page_id = ? AND NOT {_IS_RATED}"
    db.execute_many(sql, [(profile, page) for page in pages])


def adopt(db: Database, pages: Iterable[int]) -> None:
    """Give picks that name no profile, as in a format 1 export, to the profiles that rated or still need them."""
    db.execute(
        """INSERT OR IGNORE INTO predetermined_picks SELECT profiles.id, value FROM json_each(?) CROSS JOIN profiles
           WHERE profiling OR EXISTS (SELECT 1 FROM ratings WHERE page_id = value AND profile_id = profiles.id)""",
        [json.dumps(list(pages))],
    )


def release_unused(db: Database) -> None:
    """Return the unrated picks of each profile that has left its profiling stage."""
    db.execute(
        f"""DELETE FROM predetermined_picks AS picks
            WHERE profile_id IN (SELECT id FROM profiles WHERE NOT profiling) AND NOT {_IS_RATED}"""
    )


def table_ids(db: Database, which: PageFilter, *, predetermined: bool, limit: int = -1, offset: int = 0) -> list[int]:
    """The pages in the predetermined-URL table or the recommendation table of the filter's profile, oldest first."""
    sql = f"""SELECT id FROM profile_pages CROSS JOIN pages USING (id)
              WHERE profile_id = :profile AND profile_pages.predetermined = :predetermined AND {which.sql}
              ORDER BY id LIMIT :limit OFFSET :offset"""
    return db.column(sql, which.parameters | {"predetermined": predetermined, "limit": limit, "offset": offset})


def is_profiling(db: Database, profile: int) -> bool:
    return bool(db.value("SELECT profiling FROM profiles WHERE id = ?", [profile]))


def set_profiling(db: Database, profile: int, on: bool) -> None:
    db.execute("UPDATE profiles SET profiling = ? WHERE id = ?", [on, profile])
