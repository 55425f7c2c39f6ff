"""Putting addresses that the frontier has already dealt with back in its queue."""

from collections.abc import Iterable

from ..common.addresses import key_of
from ..common.dates import DAY, HOUR
from .crawl_records import READY, FrontierRow, NewUrl, Task
from .database import Database
from .frontier import ACTIVE, FORGET_BODY
from .pages import StoredPage
from .sources import CLOCK_SLACK

_IDLE = "due_at IS NULL AND NOT skipped"
# Ready, unless the server asked us to wait.
_REQUEUE = f"due_at = iif(hold_until > :now AND tried_at <= :now + {CLOCK_SLACK}, hold_until, {READY})"


def overdue(db: Database, source_id: int, now: int, limit: int) -> None:
    """The source's own address, its feeds, and those overdue addresses that have the shortest waits."""
    db.execute(
        f"""UPDATE visits SET {_REQUEUE} WHERE source_id = :source AND (role IN ('root', 'feed') OR id IN (
                SELECT id FROM visits WHERE source_id = :source AND {_IDLE}
                AND (recheck_at <= :now OR recheck_at AND tried_at > :now + {CLOCK_SLACK})
                ORDER BY recheck_at - tried_at, recheck_at LIMIT :limit))""",
        {"source": source_id, "now": now, "limit": limit},
    )


def some_failing(db: Database, source_id: int, now: int, per_day: int) -> None:
    """A few of the addresses that keep failing, whatever their back-off, so that a site's recovery is soon noticed."""
    failing = "FROM visits WHERE source_id = :source AND problem IS NOT NULL AND failures AND role IN ('entry', 'page')"
    tried_today = f"SELECT count(*) {failing} AND failures > 4 AND tried_at > :now - {DAY - HOUR}"
    db.execute(
        f"""UPDATE visits SET {_REQUEUE} WHERE id IN (
                SELECT id {failing} AND NOT skipped AND tried_at <= :now - {2 * DAY} ORDER BY page_id IS NULL, tried_at
                LIMIT max(0, :per_day - ({tried_today})))""",
        {"source": source_id, "now": now, "per_day": per_day},
    )


def failing_like(db: Database, row: FrontierRow, now: int) -> None:
    """The addresses on a host that failed just as one did that has now recovered."""
    db.execute(
        f"""UPDATE visits SET {_REQUEUE} WHERE source_id IS :source AND problem = :problem AND host = :host
            AND failures AND NOT skipped AND role != 'root' AND tried_at < :now - {HOUR}""",
        {"source": row.source_id, "problem": row.problem, "host": row.host, "now": now},
    )


def everything(db: Database, source_id: int, now: int, but_since: int | None) -> None:
    """Whatever waits, and every page not tried since that time. A settled entry is read only when its feed says so."""
    db.execute(
        f"""UPDATE visits SET {_REQUEUE} WHERE source_id = :source AND (due_at > 0 OR {_IDLE}
            AND (role != 'entry' OR recheck_at IS NOT NULL) AND (:since IS NULL OR tried_at < :since))""",
        {"source": source_id, "now": now, "since": but_since},
    )


def waiting_bookmarks(db: Database, now: int) -> None:
    db.execute(f"UPDATE visits SET {_REQUEUE} WHERE due_at > 0 AND bookmark IS NOT NULL", {"now": now})


def siblings(db: Database, row: FrontierRow, count: int) -> None:
    """A few other pages of the address's source and host, to see whether they still give their own texts."""
    db.execute(
        f"""UPDATE visits SET due_at = {READY}, task = {Task.IMPROVE} WHERE id IN (
                SELECT id FROM visits WHERE source_id = ? AND host = ? AND id != ? AND role IN ('entry', 'page')
                AND {_IDLE} AND page_id NOT NULL AND standing IS NULL AND problem IS NULL AND task != {Task.ANNOUNCED}
                ORDER BY id DESC LIMIT ?)""",
        [row.source_id, row.host, row.id, count],
    )


def addresses_of(db: Database, page_id: int) -> None:
    """A page's addresses, to see which of them still give it."""
    db.execute(f"UPDATE visits SET due_at = {READY}, {FORGET_BODY} WHERE page_id = ? AND {_IDLE}", [page_id])


def shown_address(db: Database, page: StoredPage, now: int) -> None:
    """The address that a page is shown under, unless it has just been read. It may have gone or moved."""
    db.execute(
        f"""UPDATE visits SET due_at = {READY}, {FORGET_BODY}
            WHERE page_id = ? AND +key = ? AND {_IDLE} AND tried_at < ?""",
        [page.id, key_of(page.url), now - HOUR],
    )


def some_improvable(db: Database, source_id: int | None, count: int, rank: int) -> None:
    """A few of a source's pages, or of the bookmarks, that wait to be fetched when there is time. The latest first."""
    db.execute(
        f"""UPDATE visits SET due_at = {READY}, rank = ? WHERE id IN (
                SELECT id FROM visits WHERE source_id IS ? AND task = {Task.IMPROVE} AND {_IDLE}
                ORDER BY id DESC LIMIT ?)""",
        [rank, source_id, count],
    )


def improvable_rows(db: Database, page_id: int, now: int) -> list[int]:
    """The addresses whose fetch would improve a page, unless one has failed within a day."""
    return db.column(
        f"""SELECT id FROM visits WHERE (page_id = ?1 OR bookmark = ?1) AND task IN ({Task.IMPROVE}, {Task.ON_DEMAND})
            AND NOT skipped AND (due_at IS NOT {READY} OR rank) AND coalesce(hold_until, 0) < ?2
            AND NOT (problem IS NOT NULL AND tried_at > ?2 - {DAY})""",
        [page_id, now],
    )


def at_once(db: Database, rows: Iterable[int]) -> None:
    """Ahead of all else on their hosts."""
    db.execute_many(f"UPDATE visits SET due_at = {READY}, rank = 0 WHERE id = ?", [[row] for row in rows])


def is_pending(db: Database, page_id: int) -> bool:
    """Whether a crawl would fetch the page now, for its text or its HTML."""
    return bool(
        db.value(
            f"""SELECT 1 FROM visits WHERE (page_id = ?1 OR bookmark = ?1) AND +due_at = {READY} AND {ACTIVE}
                    AND task IN ({Task.IMPROVE}, {Task.ON_DEMAND})
                UNION ALL SELECT 1 FROM pages WHERE id = ?1 AND kind = 'bookmark'""",
            [page_id],
        )
    )


def announced(db: Database, row_id: int, url: NewUrl, not_before: int | None) -> None:
    """An address whose feed or sitemap says that it has changed: now, or with the first check after `not_before`."""
    when = "recheck_at = min(coalesce(recheck_at, :at), :at)" if not_before else f"due_at = coalesce(due_at, {READY})"
    db.conn.execute(
        f"""UPDATE visits SET {when}, rank = :rank, entry = :entry, {FORGET_BODY},
                task = iif(tried_at IS NULL, :task, {Task.ANNOUNCED}) WHERE id = :id AND NOT skipped""",
        {"at": not_before, "rank": url.rank, "entry": url.entry, "task": url.task, "id": row_id},
    )


def nearer(db: Database, source_id: int, urls: Iterable[NewUrl], depth_limit: int) -> None:
    """Pages that have turned out to be nearer, if the depth limit may have cut off what they lead to."""
    deeper = "SELECT id FROM visits WHERE source_id = ? AND key = ? AND depth > ? AND role = 'page' AND digest NOT NULL"
    found = [(url.depth, url.rank, row) for url in urls if (row := db.value(deeper, [source_id, url.key, url.depth]))]
    at_limit = "SELECT 1 FROM visits WHERE source_id = ? AND depth >= ? AND NOT skipped LIMIT 1"
    if found and db.value(at_limit, [source_id, depth_limit]):
        db.execute_many(f"UPDATE visits SET depth = ?, rank = ?, due_at = {READY}, {FORGET_BODY} WHERE id = ?", found)
