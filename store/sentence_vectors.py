"""The sentence encoder's setting, its vectors, and the pages that should have one."""

from collections.abc import Iterable
from typing import NamedTuple

from . import vectors
from .database import Database

_MOST_CHARACTERS = 2000

# The newest articles, and the pages that each profile has lately seen, rated or marked.
_WANTED = """
    SELECT * FROM (SELECT id FROM pages WHERE kind = 'article' AND holder = 0 ORDER BY id DESC LIMIT :arrivals)
    UNION SELECT pages.id FROM profiles CROSS JOIN pages WHERE pages.id IN (
        SELECT * FROM (SELECT page_id FROM events WHERE profile_id = profiles.id
                       ORDER BY last_seen_at DESC LIMIT :events)
        UNION SELECT * FROM (SELECT page_id FROM ratings WHERE profile_id = profiles.id ORDER BY id DESC LIMIT :ratings)
    )"""


class Depth(NamedTuple):
    """How far back pages are wanted: a number of arrivals, and for each profile a number of events and of ratings."""

    arrivals: int
    events: int
    ratings: int


class State(NamedTuple):
    chosen: str | None
    used: str | None
    ran_at: int | None
    failures: int
    error: str | None


class Pending(NamedTuple):
    id: int
    digest: int
    text: str


def state(db: Database) -> State:
    return State(*db.row(f"SELECT {', '.join(State._fields)} FROM encoder"))


def choose(db: Database, model: str | None) -> None:
    db.execute("UPDATE encoder SET chosen = ?, ran_at = NULL, failures = 0, error = NULL", [model])


def note_run(db: Database, now: int, error: str | None) -> None:
    db.execute("UPDATE encoder SET ran_at = ?1, error = ?2, failures = iif(?2 IS NULL, 0, failures + 1)", [now, error])


def use(db: Database, model: str) -> None:
    """Drop the vectors that any other model made."""
    if state(db).used != model:
        db.execute("UPDATE encoder SET used = ?", [model])
        db.execute("DELETE FROM sentence_vectors")
        vectors.advance_head(db)


def has_readers(db: Database, since: int) -> bool:
    """Whether any profile has seen a card since then."""
    sql = "SELECT 1 FROM profiles CROSS JOIN events ON profile_id = id WHERE last_seen_at > ? LIMIT 1"
    return bool(db.value(sql, [since]))


def missing(db: Database, depth: Depth) -> list[int]:
    """The wanted pages that have no vector, the oldest first."""
    sql = f"SELECT id FROM ({_WANTED}) WHERE id NOT IN (SELECT page_id FROM sentence_vectors) ORDER BY id"
    return db.column(sql, depth._asdict())


def texts(db: Database, pages: list[int]) -> list[Pending]:
    sql = f"""SELECT id, digest, title || char(10) || substr(text, 1, {_MOST_CHARACTERS})
              FROM pages JOIN texts ON page_id = id WHERE id IN ({", ".join("?" * len(pages))}) ORDER BY id"""
    return list(map(Pending._make, db.rows(sql, pages)))


def put(db: Database, model: str, encoded: Iterable[tuple[Pending, bytes]]) -> None:
    """A page that has changed since it was read is skipped, and so is every page if the model has."""
    db.execute_many(
        """INSERT OR REPLACE INTO sentence_vectors (page_id, vector)
           SELECT id, ? FROM pages, encoder WHERE id = ? AND digest = ? AND used = ?""",
        [(vector, page.id, page.digest, model) for page, vector in encoded],
    )
    vectors.advance_head(db)


def drop_unwanted(db: Database, depth: Depth) -> None:
    db.execute(f"DELETE FROM sentence_vectors WHERE page_id NOT IN ({_WANTED})", depth._asdict())
    vectors.advance_head(db)


def version(db: Database) -> tuple[int, int]:
    """The number of vectors and the latest one's serial number, which together change whenever any vector does."""
    return db.row("SELECT (SELECT count(*) FROM sentence_vectors), coalesce(max(seq), 0) FROM sentence_vectors")


def all_of(db: Database) -> dict[int, bytes]:
    return dict(db.rows("SELECT page_id, vector FROM sentence_vectors ORDER BY page_id"))
