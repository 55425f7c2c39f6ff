"""Moving pages between the recommendation table and the predetermined-URL table."""

from collections.abc import Iterable

from ..common.records import Predetermined
from .database import Database

# `predetermined > 0` lets SQLite use the partial index.
_RELEASE = f"""UPDATE pages SET predetermined = {Predetermined.NO}
               WHERE predetermined > 0 AND predetermined = {Predetermined.CHOSEN}
               AND NOT EXISTS (SELECT 1 FROM ratings WHERE page_id = pages.id)"""


def members(db: Database) -> dict[int, int]:
    """Each predetermined page, and how it came to be one."""
    return dict(db.rows("SELECT id, predetermined FROM pages WHERE predetermined > 0"))


def move(db: Database, pages: Iterable[int], to: Predetermined) -> None:
    db.execute_many("UPDATE pages SET predetermined = ? WHERE id = ?", [(to, page) for page in pages])


def choose(db: Database, added: list[int], dropped: list[int]) -> None:
    """Change the automatic picks. Pages that the owner named, or that anyone has rated, stay in the table."""
    db.execute_many(
        f"UPDATE pages SET predetermined = {Predetermined.CHOSEN} WHERE id = ? AND predetermined = {Predetermined.NO}",
        [[page] for page in added],
    )
    db.execute_many(f"{_RELEASE} AND id = ?", [[page] for page in dropped])


def is_profiling(db: Database, profile: int) -> bool:
    return bool(db.value("SELECT profiling FROM profiles WHERE id = ?", [profile]))


def set_profiling(db: Database, profile: int, on: bool) -> None:
    db.execute("UPDATE profiles SET profiling = ? WHERE id = ?", [on, profile])


def release_unused(db: Database) -> None:
    """Once no profile is in its profiling stage, return the automatic picks that no one rated."""
    db.execute(f"{_RELEASE} AND NOT EXISTS (SELECT 1 FROM profiles WHERE profiling)")
