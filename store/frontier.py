"""The frontier: which addresses are known, which are due, and what each one last gave.

Queries spell `READY` as 0, which is how the partial indexes on `due_at` are written.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from .crawl_records import FrontierRow, NewUrl, Provenance, Skip, Task
from .database import Database
from .pages import UNCLAIMED
from .sources import CLOCK_SLACK

FORGET_BODY = "etag = NULL, modified = NULL, digest = iif(digest IS NULL, NULL, 0)"
"""Makes the next answer be read in full. No body has the digest 0, and only an unread address has none."""

_SELECT = f"SELECT {', '.join(FrontierRow._fields)} FROM visits"
_INSERT = (
    f"INSERT OR IGNORE INTO visits (source_id, bookmark, due_at, {', '.join(NewUrl._fields)}) "
    f"VALUES (?, ?, 0{', ?' * len(NewUrl._fields)})"
)
ACTIVE = "coalesce(source_id, 0) NOT IN (SELECT id FROM sources WHERE paused)"
_UNQUEUED = """FROM pages WHERE kind = 'bookmark' AND holder > 0
               AND NOT EXISTS (SELECT 1 FROM visits WHERE bookmark = pages.id)"""
_DUE = f"due_at > 0 AND (due_at <= :now OR coalesce(deferred_at, tried_at) > :now + {CLOCK_SLACK})"


def add(db: Database, source_id: int, urls: Sequence[NewUrl]) -> int:
    """Add the addresses that the source does not know yet, and say how many that was."""
    return db.conn.executemany(_INSERT, [(source_id, None, *url) for url in urls]).rowcount


def add_bookmark(db: Database, page_id: int, url: NewUrl) -> None:
    if db.value("SELECT 1 FROM pages WHERE id = ? AND holder > 0", [page_id]):
        db.conn.execute(_INSERT, (None, page_id, *url))


def unqueued_bookmarks(db: Database, limit: int) -> list[tuple[int, str]]:
    return db.rows(f"SELECT id, url {_UNQUEUED} LIMIT ?", [limit])


def unqueued_bookmark_count(db: Database) -> int:
    return db.value(f"SELECT count(*) {_UNQUEUED}")


def shorten(db: Database, source_id: int, urls: Iterable[NewUrl]) -> None:
    """Give addresses that still wait the better place of a shorter route."""
    db.execute_many(
        """UPDATE visits SET depth = min(depth, ?1), rank = min(rank, ?2)
           WHERE source_id = ?3 AND key = ?4 AND due_at = 0 AND role = 'page' AND (depth > ?1 OR rank > ?2)""",
        [(url.depth, url.rank, source_id, url.key) for url in urls],
    )


def get(db: Database, visit_id: int) -> FrontierRow | None:
    return _one(db, "id = ?", [visit_id])


def by_key(db: Database, source_id: int, key: str) -> FrontierRow | None:
    return _one(db, "source_id = ? AND key = ?", [source_id, key])


def by_guid(db: Database, source_id: int, guid: str) -> FrontierRow | None:
    """The latest entry with this GUID that gave a page."""
    return _one(db, "source_id = ? AND guid = ? AND page_id IS NOT NULL ORDER BY id DESC", [source_id, guid])


def by_identity(db: Database, source_id: int, identity: int) -> list[FrontierRow]:
    return _many(db, "identity = ? AND +source_id = ?", [identity, source_id])


def of_page(db: Database, page_id: int, *, failing_too: bool = False) -> list[FrontierRow]:
    """The addresses that gave this page when they were last fetched, and then perhaps those that have failed since."""
    where = "page_id = ? AND (? OR problem IS NULL) AND NOT skipped ORDER BY problem IS NOT NULL, id"
    return _many(db, where, [page_id, failing_too])


def main_row_of(db: Database, page_id: int) -> FrontierRow | None:
    """The address that the page has its text from."""
    return _one(db, f"page_id = ? ORDER BY standing IS '{Provenance.COPY}', id", [page_id])


def giving(db: Database, host: str, fingerprint: int, limit: int = -1) -> list[FrontierRow]:
    """The addresses on a host that gave this text when they were last fetched."""
    return _many(db, "fingerprint = ? AND host = ? LIMIT ?", [fingerprint, host, limit])


def known_keys(db: Database, source_id: int, keys: Iterable[str]) -> set[str]:
    sql = "SELECT visits.key FROM json_each(?) CROSS JOIN visits ON source_id = ? AND visits.key = value"
    return set(db.column(sql, [json.dumps(list(keys)), source_id]))


def knows_path(db: Database, source_id: int, key: str) -> bool:
    """Whether the source has an address that differs from this one in its query at most."""
    path = key.partition("?")[0]
    sql = "SELECT 1 FROM visits WHERE source_id = ?1 AND (key = ?2 OR key BETWEEN ?2 || '?' AND ?2 || '@') LIMIT 1"
    return bool(db.value(sql, [source_id, path]))


def host_worked_since(db: Database, row: FrontierRow, since: int) -> bool:
    """Whether another address of the source, on the same host, has given its own page since then."""
    sql = """SELECT 1 FROM visits WHERE source_id = ? AND host = ? AND id != ? AND tried_at >= ?
             AND page_id NOT NULL AND problem IS NULL AND doubted_at IS NULL LIMIT 1"""
    return bool(db.value(sql, [row.source_id, row.host, row.id, since]))


def _many(db: Database, where: str, parameters: Sequence[Any]) -> list[FrontierRow]:
    return list(map(FrontierRow._make, db.rows(f"{_SELECT} WHERE {where}", parameters)))


def _one(db: Database, where: str, parameters: Sequence[Any]) -> FrontierRow | None:
    row = db.row(f"{_SELECT} WHERE {where} LIMIT 1", parameters)
    return row and FrontierRow._make(row)


def update(db: Database, visit_id: int, **values: Any) -> None:
    assignments = ", ".join(f"{name} = ?" for name in values)
    db.conn.execute(f"UPDATE visits SET {assignments} WHERE id = ?", [*values.values(), visit_id])


def delete(db: Database, visit_id: int) -> None:
    db.execute("DELETE FROM visits WHERE id = ?", [visit_id])


def supersede(db: Database, rows: Iterable[int]) -> None:
    """Never fetch these addresses again."""
    db.execute_many(
        f"""UPDATE visits SET skipped = {Skip.SUPERSEDED}, due_at = NULL, recheck_at = NULL, problem = NULL,
                failures = 0, entry = NULL, fingerprint = NULL WHERE id = ?""",
        [[row] for row in rows],
    )


def forget_entries(db: Database, source_id: int, before: int) -> None:
    """Drop what the feed said about entries that have long been settled."""
    sql = """UPDATE visits SET entry = NULL WHERE source_id = ? AND tried_at < ? AND due_at IS NULL
             AND recheck_at IS NULL AND entry IS NOT NULL"""
    db.execute(sql, [source_id, before])


def leave_until_opened(db: Database, row: FrontierRow) -> None:
    """Stop fetching the pages of a source's entries on this host whose feed's text was stored first."""
    db.execute(
        f"""UPDATE visits SET due_at = NULL, task = {Task.ON_DEMAND} WHERE source_id = ? AND host = ? AND id != ?
            AND task = {Task.IMPROVE} AND standing = '{Provenance.FEED}'""",
        [row.source_id, row.host, row.id],
    )


def ready_hosts(db: Database) -> list[tuple[str, int, int]]:
    """Each host that has something to fetch now, with the lowest rank among those addresses, and their number."""
    return db.rows(f"SELECT host, min(rank), count(*) FROM visits WHERE due_at = 0 AND {ACTIVE} GROUP BY host")


def ready(db: Database, host: str, limit: int, but: Iterable[int], task: Task | None = None) -> list[FrontierRow]:
    """The host's next addresses, for any task or for one."""
    where = f"""due_at = 0 AND host = ? AND {ACTIVE} AND id NOT IN (SELECT value FROM json_each(?))
                {"" if task is None else f"AND task = {task}"} ORDER BY rank, id LIMIT ?"""
    return _many(db, where, [host, json.dumps(list(but)), limit])


def ready_counts(db: Database) -> dict[int | None, int]:
    """How many addresses each source has to fetch now. Bookmarks stand under None."""
    return dict(db.rows(f"SELECT +source_id, count(*) FROM visits WHERE due_at = 0 AND {ACTIVE} GROUP BY 1"))


def waiting(db: Database) -> dict[int | None, tuple[int, int]]:
    """For each source, how many addresses wait for a later time, and the first of those times."""
    sql = f"SELECT +source_id, count(*), min(due_at) FROM visits WHERE due_at > 0 AND {ACTIVE} GROUP BY 1"
    return {source: (count, first) for source, count, first in db.rows(sql)}


def sources_due_to_retry(db: Database, now: int) -> list[int | None]:
    """The sources with an address whose time has come."""
    return db.column(f"SELECT DISTINCT +source_id FROM visits WHERE {_DUE} AND {ACTIVE}", {"now": now})


def promote_due(db: Database, now: int) -> None:
    db.execute(f"UPDATE visits SET due_at = 0 WHERE {_DUE}", {"now": now})


def defer_host(db: Database, host: str, now: int, until: int) -> None:
    db.execute("UPDATE visits SET deferred_at = ?, due_at = ? WHERE due_at = 0 AND host = ?", [now, until, host])


def root_due(db: Database, source_id: int) -> int | None:
    """When the source's own address may be fetched, if it is in the frontier."""
    sql = "SELECT coalesce(due_at, 0) FROM visits WHERE source_id = ? AND role = 'root' LIMIT 1"
    return db.value(sql, [source_id])


def has_untried(db: Database, source_id: int) -> bool:
    sql = "SELECT 1 FROM visits WHERE source_id = ? AND due_at IS NOT NULL AND tried_at IS NULL LIMIT 1"
    return bool(db.value(sql, [source_id]))


def skip_unread(db: Database, source_id: int) -> None:
    """Leave out what the page limit has no room for. It stays known, so a later check does not take it for news."""
    db.execute(
        f"""UPDATE visits SET due_at = NULL, skipped = {Skip.PAGE_LIMIT}, entry = NULL WHERE source_id = ?
            AND due_at IS NOT NULL AND role IN ('entry', 'page', 'sitemap') AND page_id IS NULL AND digest IS NULL""",
        [source_id],
    )


def any_skipped(db: Database, source_id: int) -> bool:
    sql = f"SELECT 1 FROM visits WHERE source_id = ? AND skipped = {Skip.PAGE_LIMIT} AND tried_at IS NULL LIMIT 1"
    return bool(db.value(sql, [source_id]))


def forget(db: Database, source_id: int) -> list[int]:
    """Make the next check start afresh, but for what was pruned and the entries that were read. Returns their pages."""
    kept = f"skipped = {Skip.PRUNED} OR role = 'entry' AND page_id IS NOT NULL AND problem IS NULL"
    db.execute(f"DELETE FROM visits WHERE source_id = ? AND NOT ({kept})", [source_id])
    return db.column("SELECT page_id FROM visits WHERE source_id = ? AND page_id NOT NULL", [source_id])


def forget_site(db: Database, source_id: int) -> None:
    """Drop what was found by following links, for a source that has proved to be no site."""
    db.execute("DELETE FROM visits WHERE source_id = ? AND role IN ('feed', 'sitemap', 'page')", [source_id])


def retire(db: Database, page_ids: Sequence[int]) -> None:
    """Keep pages that are about to be pruned from coming back. Listings are still watched for links."""
    db.execute(
        f"""UPDATE visits SET due_at = NULL, recheck_at = NULL, skipped = {Skip.PRUNED}, problem = NULL, entry = NULL
           WHERE role IN ('entry', 'page') AND page_id IN (
               SELECT id FROM pages WHERE id IN (SELECT value FROM json_each(?)) AND kind != 'listing'
               AND {UNCLAIMED})""",
        [json.dumps(page_ids)],
    )


def problem_counts(db: Database) -> dict[int, int]:
    return dict(db.rows("SELECT source_id, count(*) FROM visits WHERE problem IS NOT NULL GROUP BY source_id"))


def problems(db: Database, source_id: int, limit: int) -> list[tuple[str, str]]:
    sql = "SELECT url, problem FROM visits WHERE source_id = ? AND problem IS NOT NULL ORDER BY tried_at DESC, id"
    return db.rows(f"{sql} LIMIT ?", [source_id, limit])


def done_count(db: Database) -> int:
    return db.value("SELECT done FROM crawl_progress")


def set_done_count(db: Database, done: int) -> None:
    db.conn.execute("UPDATE crawl_progress SET done = ?", [done])
