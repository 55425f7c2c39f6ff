"""What the index reads: the log of changes, each page's vectors, and the list of index files."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from ..common.dates import DAY
from .database import Database

LATE = 8 * DAY
"""A page that is stored later than this after its publication is from an archive, and no new arrival."""


class Segment(NamedTuple):
    """An index file, made from the `size` pages whose latest change came after `after_seq` and up to `last_seq`."""

    after_seq: int
    last_seq: int
    name: str
    size: int


def head(db: Database) -> int:
    """A number that rises whenever a page is added, changed or removed."""
    return db.value("SELECT seq FROM sqlite_sequence WHERE name = 'changes'") or 0


def advance_head(db: Database) -> None:
    """Tell each index of a change that is not to a page itself."""
    db.execute("UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'changes'")


def current_seqs(db: Database) -> str:
    """Each page's latest change, joined by commas."""
    return db.value("SELECT group_concat(seq) FROM changes") or ""


def count_between(db: Database, after_seq: int, last_seq: int) -> int:
    return db.value("SELECT count(*) FROM changes WHERE seq > ? AND seq <= ?", [after_seq, last_seq])


def nth_seq(db: Database, after_seq: int, n: int) -> int | None:
    return db.value("SELECT seq FROM changes WHERE seq > ? ORDER BY seq LIMIT 1 OFFSET ?", [after_seq, n - 1])


def between(db: Database, after_seq: int, last_seq: int) -> list[Any]:
    """A record for each page changed in the range, in the order of the fields of the index's `Block`."""
    return db.rows(
        f"""SELECT seq, coalesce(published, first_seen), iif(first_seen - published > {LATE}, published, first_seen),
                  id, vectors.site, vectors.language, coalesce(source_id, 0),
                  holder, owner_only, minutes, length, (kind = 'article') - (kind = 'blocked'), authors,
                  stems, stem_counts, terms, counts, embedding, sketch
           FROM changes CROSS JOIN pages ON id = changes.page_id CROSS JOIN vectors ON vectors.page_id = id
           WHERE seq > ? AND seq <= ? ORDER BY seq""",
        [after_seq, last_seq],
    )


def terms_of(db: Database, pages: Iterable[int]) -> dict[int, tuple[bytes, str]]:
    """Each page's term hashes, and the words for them, a line each."""
    sql = "SELECT page_id, terms, term_words FROM json_each(?) CROSS JOIN vectors ON page_id = value"
    return {page: (terms, words) for page, terms, words in db.rows(sql, [json.dumps(list(pages))])}


def segments(db: Database) -> list[Segment]:
    sql = "SELECT lag(last_seq, 1, 0) OVER (ORDER BY last_seq), last_seq, name, size FROM segments ORDER BY last_seq"
    return [Segment(*row) for row in db.rows(sql)]


def put_segment(db: Database, segment: Segment) -> None:
    """Record a file, unless another process has meanwhile cut its range differently."""
    ends = [known.last_seq for known in segments(db)]
    if segment.last_seq in ends or segment.after_seq == max(ends, default=0):
        db.execute("INSERT OR REPLACE INTO segments VALUES (?, ?, ?)", segment[1:])


def source_addresses(db: Database) -> dict[int, str]:
    return dict(db.rows("SELECT id, url FROM sources"))
