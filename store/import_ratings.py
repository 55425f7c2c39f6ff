"""The ratings that an import gave, and taking them back. Call these inside `db.write()`.

Rating a page by hand gives its rating a new id, so an id in an import's record is one that no one has touched since.
"""

from collections.abc import Iterable

from .database import Database

Row = tuple[int, int, bool, int]
"""A page, its stars, whether they are imported, and when they were given."""


def of(db: Database, profile: int) -> list[Row]:
    """Oldest first."""
    return db.rows("SELECT page_id, stars, imported, rated_at FROM ratings WHERE profile_id = ? ORDER BY id", [profile])


def add(db: Database, import_id: int, profile: int, rows: Iterable[Row]) -> None:
    last = db.value("SELECT coalesce(max(id), 0) FROM ratings")
    db.execute_many(
        f"INSERT INTO ratings (profile_id, page_id, stars, imported, rated_at) VALUES ({profile:d}, ?, ?, ?, ?)", rows
    )
    db.execute("INSERT INTO import_ratings SELECT ?, id, NULL FROM ratings WHERE id > ?", [import_id, last])


def change(db: Database, import_id: int, profile: int, rows: Iterable[Row]) -> None:
    """Replace imported ratings, remembering what they were."""
    for page, stars, imported, _ in rows:
        rating, former = db.row("SELECT id, stars FROM ratings WHERE page_id = ? AND profile_id = ?", [page, profile])
        db.execute("INSERT INTO import_ratings VALUES (?, ?, ?)", [import_id, rating, former])
        db.execute("UPDATE ratings SET stars = ?, imported = ? WHERE id = ?", [stars, imported, rating])


def second(db: Database, import_id: int, profile: int, rows: Iterable[tuple[int, int, bool]]) -> None:
    """Note the page, stars and `imported` of ratings that changed nothing, in case what outweighed them is undone."""
    db.execute_many(
        f"""INSERT INTO import_votes SELECT {import_id:d}, id, ?2, ?3 FROM ratings
            WHERE page_id = ?1 AND profile_id = {profile:d}""",
        rows,
    )


def take_back(db: Database, import_id: int) -> int:
    """Says how many ratings were removed or put back. One that another import changed or seconded passes to it."""
    names = {"id": import_id}
    passed = db.rows(
        """SELECT mine.former_stars, min(later.import_id), mine.rating_id FROM import_ratings AS later
           CROSS JOIN import_ratings AS mine ON mine.import_id = :id AND mine.rating_id = later.rating_id
           WHERE later.import_id != :id AND later.former_stars > coalesce(mine.former_stars, 0)
           GROUP BY mine.rating_id""",
        names,
    )
    db.execute_many("UPDATE import_ratings SET former_stars = ? WHERE import_id = ? AND rating_id = ?", passed)
    db.execute_many(
        "DELETE FROM import_ratings WHERE import_id = ? AND rating_id = ?", [(import_id, row[2]) for row in passed]
    )
    _pass_to_seconders(db, import_id)
    its = "SELECT rating_id FROM import_ratings WHERE import_id = :id"
    removed = db.execute(f"DELETE FROM ratings WHERE id IN ({its} AND former_stars IS NULL)", names).rowcount
    restored = db.execute(
        f"""UPDATE ratings SET imported = 1,
                stars = (SELECT former_stars FROM import_ratings WHERE import_id = :id AND rating_id = ratings.id)
            WHERE id IN ({its})""",
        names,
    ).rowcount
    db.execute("DELETE FROM import_ratings WHERE import_id = :id", names)
    return removed + restored


def _pass_to_seconders(db: Database, import_id: int) -> None:
    db.execute("DELETE FROM import_votes WHERE import_id = ?", [import_id])
    weakest_first = db.rows(
        """SELECT rating_id, votes.import_id, stars, imported FROM import_votes AS votes
           CROSS JOIN import_ratings AS mine USING (rating_id)
           WHERE mine.import_id = ? AND (NOT imported OR stars > coalesce(former_stars, 0))
           ORDER BY NOT imported, stars""",
        [import_id],
    )
    for rating, heir, stars, imported in {row[0]: row for row in weakest_first}.values():
        db.execute("UPDATE ratings SET stars = ?, imported = ? WHERE id = ?", [stars, imported, rating])
        db.execute("DELETE FROM import_votes WHERE import_id = ? AND rating_id = ?", [heir, rating])
        db.execute(
            "UPDATE import_ratings SET import_id = ? WHERE import_id = ? AND rating_id = ?", [heir, import_id, rating]
        )


def add_mark(db: Database, profile: int, mark: str, page: int, at: int) -> bool:
    """Says whether the mark is new."""
    return bool(db.execute("INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?)", [profile, mark, page, at]).rowcount)


def remove_mark(db: Database, profile: int, mark: str, page: int, at: int) -> None:
    """Unless it was made again since."""
    sql = "DELETE FROM marks WHERE (profile_id, mark, page_id, marked_at) = (?, ?, ?, ?)"
    db.execute(sql, [profile, mark, page, at])


def is_blank(db: Database, profile: int) -> bool:
    """Whether a profile has no rating, mark or mute."""
    return not any(
        db.value(f"SELECT 1 FROM {table} WHERE profile_id = ? LIMIT 1", [profile])
        for table in ("ratings", "marks", "mutes")
    )
