"""Moving pages between the recommendation table and the predetermined-URL table."""

from collections.abc import Iterable

from ..common.records import Predetermined
from .database import Database


def members(db: Database) -> dict[int, int]:
    """Each predetermined page, and how it came to be one."""
    return dict(db.rows("SELECT id, predetermined FROM pages WHERE predetermined > 0"))


def move(db: Database, pages: Iterable[int], to: Predetermined) -> None:
    db.execute_many("UPDATE pages SET predetermined = ? WHERE id = ?", [(to, page) for page in pages])


def is_profiling(db: Database, profile: int) -> bool:
    return bool(db.value("SELECT profiling FROM profiles WHERE id = ?", [profile]))


def set_profiling(db: Database, profile: int, on: bool) -> None:
    db.execute("UPDATE profiles SET profiling = ? WHERE id = ?", [on, profile])


def release_unused(db: Database) -> None:
    """Once no profile is in its profiling stage, return the automatic picks that no one rated."""
    db.execute(
        f"""UPDATE pages SET predetermined = {Predetermined.NO}
            WHERE predetermined > 0 AND predetermined = {Predetermined.CHOSEN}
            AND NOT EXISTS (SELECT 1 FROM profiles WHERE profiling)
            AND NOT EXISTS (SELECT 1 FROM ratings WHERE page_id = pages.id)"""
    )
