"""Which imports gave each rating and mark, so that undoing one takes back only its own. Call inside `db.write()`.

A rating or mark with no claim on it is the person's own. Giving one again by hand drops its claims.
"""

from collections.abc import Iterable, Sequence

from .database import Database

Vote = tuple[int, int, bool]
"""A page, its stars, and whether they were inferred from saving or starring."""

_IS_CLAIMED = "EXISTS (SELECT 1 FROM rating_claims WHERE rating_id = ratings.id)"
_KEEP_UNCLAIMED = f"INSERT INTO rating_claims SELECT id, NULL, stars, imported FROM ratings WHERE NOT {_IS_CLAIMED}"
_SAME_MARK = "(claim.page_id, claim.profile_id, claim.mark) = (marks.page_id, marks.profile_id, marks.mark)"


def add_ratings(db: Database, import_id: int, profile: int, rows: Iterable[tuple[int, int, bool, int]]) -> None:
    """Rate pages that have no rating. Each row is a vote and its time."""
    last = db.value("SELECT coalesce(max(id), 0) FROM ratings")
    db.execute_many(
        f"INSERT INTO ratings (profile_id, page_id, stars, imported, rated_at) VALUES ({profile:d}, ?, ?, ?, ?)", rows
    )
    db.execute("INSERT INTO rating_claims SELECT id, ?, stars, imported FROM ratings WHERE id > ?", [import_id, last])


def replace_ratings(db: Database, import_id: int, profile: int, votes: Sequence[Vote]) -> None:
    its_rating = f"page_id = ?1 AND profile_id = {profile:d}"
    db.execute_many(f"{_KEEP_UNCLAIMED} AND {its_rating}", [vote[:1] for vote in votes])
    add_backup_votes(db, import_id, profile, votes)
    db.execute_many(f"UPDATE ratings SET stars = ?2, imported = ?3 WHERE {its_rating}", votes)


def add_backup_votes(db: Database, import_id: int, profile: int, votes: Iterable[Vote]) -> None:
    """Record votes that lost to another import's, so that undoing that import can promote one."""
    db.execute_many(
        f"""INSERT INTO rating_claims SELECT id, {import_id:d}, ?2, ?3 FROM ratings
            WHERE page_id = ?1 AND profile_id = {profile:d} AND {_IS_CLAIMED}""",
        votes,
    )


def add_mark(db: Database, import_id: int, profile: int, mark: str, page: int, at: int) -> bool:
    """Says whether the mark is new."""
    row = [profile, mark, page]
    its_mark = "(profile_id, mark, page_id) = (?, ?, ?)"
    if is_new := not db.value(f"SELECT 1 FROM marks WHERE {its_mark}", row):
        db.execute("INSERT INTO marks (profile_id, mark, page_id, marked_at) VALUES (?, ?, ?, ?)", [*row, at])
    if is_new or db.value(f"SELECT 1 FROM mark_claims WHERE {its_mark}", row):
        db.execute("INSERT OR IGNORE INTO mark_claims VALUES (?, ?, ?, ?)", [*row, import_id])
    return is_new


def pool(db: Database, page: int, other: int) -> None:
    """Call before two pages are merged. Whichever of two ratings or marks then survives has the claims on both."""
    pairs = db.rows(
        """SELECT one.id, two.id FROM ratings AS one JOIN ratings AS two USING (profile_id)
           WHERE one.page_id = ? AND two.page_id = ?""",
        [page, other],
    )
    for pair in pairs:
        if db.value("SELECT 1 FROM rating_claims WHERE rating_id IN (?, ?)", pair):
            db.execute(f"{_KEEP_UNCLAIMED} AND id IN (?, ?)", pair)
            db.execute(
                """INSERT INTO rating_claims SELECT iif(rating_id = ?1, ?2, ?1), import_id, stars, imported
                   FROM rating_claims WHERE rating_id IN (?1, ?2)""",
                pair,
            )
    db.execute(
        f"""DELETE FROM mark_claims WHERE page_id IN (?1, ?2) AND (profile_id, mark) IN (
                SELECT profile_id, mark FROM marks WHERE page_id IN (?1, ?2)
                AND NOT EXISTS (SELECT 1 FROM mark_claims AS claim WHERE {_SAME_MARK}))""",
        [page, other],
    )
    db.execute(
        """INSERT OR IGNORE INTO mark_claims SELECT profile_id, mark, marks.page_id, import_id
           FROM mark_claims JOIN marks USING (profile_id, mark)
           WHERE mark_claims.page_id IN (?1, ?2) AND marks.page_id IN (?1, ?2)""",
        [page, other],
    )


def take_back(db: Database, import_id: int) -> int:
    """Remove the ratings and marks that only this import gave, and say how many ratings were removed or changed.

    A rating with other claims takes the strongest: the person's own, then a file's explicit one, then the most stars.
    """
    names = {"id": import_id}
    its_ratings = "id IN (SELECT rating_id FROM rating_claims WHERE import_id = :id)"
    others = "SELECT stars, imported FROM rating_claims WHERE rating_id = ratings.id AND import_id IS NOT :id"
    strongest = f"({others} ORDER BY imported, NOT imported AND import_id NOTNULL, stars DESC LIMIT 1)"
    removed = db.execute(f"DELETE FROM ratings WHERE {its_ratings} AND NOT EXISTS ({others})", names).rowcount
    changed = db.execute(
        f"UPDATE ratings SET (stars, imported) = {strongest} WHERE {its_ratings} AND (stars, imported) != {strongest}",
        names,
    ).rowcount
    db.execute(
        f"""DELETE FROM marks WHERE (profile_id, mark, page_id) IN (
                SELECT profile_id, mark, page_id FROM mark_claims WHERE import_id = :id)
            AND NOT EXISTS (SELECT 1 FROM mark_claims AS claim WHERE {_SAME_MARK} AND import_id != :id)""",
        names,
    )
    for table in ("rating_claims", "mark_claims"):
        db.execute(f"DELETE FROM {table} WHERE import_id = :id", names)
    return removed + changed
