"""Ratings, the marks that save or hide a page, and read state."""

import json
from collections.abc import Iterable
from typing import Literal

from ..common.dates import moment
from ..common.records import UserState
from .database import Database
from .page_filter import VISIBLE_TO_PROFILE

Mark = Literal["saved", "hidden", "read"]

_OWN = f"profile_id = :profile AND {VISIBLE_TO_PROFILE}"
_WINDOW = "LIMIT :limit OFFSET :offset"


def put(db: Database, profile: int, page: int, stars: int, now: int, *, imported: bool = False) -> None:
    """Store a rating as the profile's latest."""
    db.execute(
        "INSERT OR REPLACE INTO ratings (profile_id, page_id, stars, imported, rated_at) VALUES (?, ?, ?, ?, ?)",
        [profile, page, stars, imported, now],
    )


def remove(db: Database, profile: int, page: int) -> None:
    db.execute("DELETE FROM ratings WHERE profile_id = ? AND page_id = ?", [profile, page])


def latest(db: Database, profile: int, limit: int, offset: int) -> list[tuple[int, int, int, int]]:
    """Page, stars, whether imported, and when; the latest first."""
    sql = f"SELECT page_id, stars, imported, rated_at FROM ratings WHERE {_OWN} ORDER BY id DESC {_WINDOW}"
    return db.rows(sql, {"profile": profile, "limit": limit, "offset": offset})


def count_by_stars(db: Database, profile: int) -> dict[int, int]:
    return dict(db.rows(f"SELECT stars, count(*) FROM ratings WHERE {_OWN} GROUP BY stars", {"profile": profile}))


def set_mark(db: Database, profile: int, page: int, mark: Mark, on: bool, now: int) -> None:
    if mark == "read":
        set_read(db, profile, [page], on, now)
    elif on:
        db.execute("INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?)", [profile, mark, page, now])
    else:
        db.execute("DELETE FROM marks WHERE profile_id = ? AND mark = ? AND page_id = ?", [profile, mark, page])


def set_read(db: Database, profile: int, pages: Iterable[int], on: bool, now: int) -> None:
    if on:
        sql = "INSERT INTO reads VALUES (?1, ?2, ?3) ON CONFLICT (profile_id, page_id) DO UPDATE SET read_at = ?3"
        db.execute_many(sql, [(profile, page, now) for page in pages])
    else:
        db.execute_many("DELETE FROM reads WHERE profile_id = ? AND page_id = ?", [(profile, page) for page in pages])


def marked(db: Database, profile: int, mark: Mark, limit: int = -1, offset: int = 0) -> list[int]:
    """The pages with a mark, the latest first."""
    if mark == "read":
        sql = f"SELECT page_id FROM reads WHERE {_OWN} ORDER BY read_at DESC, page_id DESC {_WINDOW}"
    else:
        sql = f"SELECT page_id FROM marks WHERE {_OWN} AND mark = :mark ORDER BY rowid DESC {_WINDOW}"
    return db.column(sql, {"profile": profile, "mark": mark, "limit": limit, "offset": offset})


def user_states(db: Database, profile: int, pages: Iterable[int]) -> dict[int, UserState]:
    has_mark = "EXISTS (SELECT 1 FROM marks WHERE profile_id = :profile AND mark = '{}' AND page_id = value)"
    rows = db.rows(
        f"""SELECT value, stars, rated_at, {has_mark.format("saved")}, {has_mark.format("hidden")}, imported,
                   EXISTS (SELECT 1 FROM reads WHERE profile_id = :profile AND page_id = value)
            FROM json_each(:pages) LEFT JOIN ratings ON profile_id = :profile AND page_id = value""",
        {"profile": profile, "pages": json.dumps(list(pages))},
    )
    return {
        page: UserState(stars, *map(bool, flags), rated_at=None if at is None else moment(at))
        for page, stars, at, *flags in rows
    }
