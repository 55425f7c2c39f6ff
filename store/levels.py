"""How much a profile wants of each source and each interest. The normal level is not stored."""

from collections.abc import Iterable

from ..common.feedback import InterestLevel, SourceLevel
from .database import Database
from .page_filter import VISIBLE_TO_PROFILE


def sources(db: Database, profile: int) -> dict[int, SourceLevel]:
    return dict(db.rows("SELECT source_id, level FROM source_preferences WHERE profile_id = ?", [profile]))


def set_source(db: Database, profile: int, source: int, level: SourceLevel) -> None:
    db.execute("DELETE FROM source_preferences WHERE profile_id = ? AND source_id = ?", [profile, source])
    if level != "normal":
        db.execute("INSERT INTO source_preferences VALUES (?, ?, ?)", [profile, source, level])


def interests(db: Database, profile: int) -> dict[int, InterestLevel]:
    """The level on each page that stands for an interest."""
    sql = f"SELECT page_id, level FROM interest_levels WHERE profile_id = :profile AND {VISIBLE_TO_PROFILE}"
    return dict(db.rows(sql, {"profile": profile}))


def set_interests(db: Database, profile: int, pages: Iterable[int], level: InterestLevel) -> None:
    rows = [(profile, page) for page in pages]
    db.execute_many("DELETE FROM interest_levels WHERE profile_id = ? AND page_id = ?", rows)
    if level != "normal":
        sql = "INSERT INTO interest_levels SELECT ?1, id, ?3 FROM pages WHERE id = ?2"
        db.execute_many(sql, [(*row, level) for row in rows])
