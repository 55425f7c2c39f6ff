"""Finding the texts that a host gives in place of its pages, and undoing what was stored from them."""

from collections import Counter

from ...common.addresses import key_of
from ...store import duplicates, frontier, pages, sources
from ...store.crawl_records import READY, FrontierRow, Provenance, SourceRow, Task
from ...store.database import Database
from .. import schedule
from ..jobs import NOTICE
from ..urls.parsed import parse
from . import decide
from .decide import Sighting

_COMPARED = 50


class Notices:
    """Lives for one crawl."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._last_earlier_page = duplicates.last_page_id(db)
        self._texts_read: Counter[str] = Counter()
        self._crawled_before: dict[int | None, bool] = {}

    def has_earlier_pages(self, source_id: int | None) -> bool:
        if source_id not in self._crawled_before:
            self._crawled_before[source_id] = duplicates.has_page_up_to(self._db, source_id, self._last_earlier_page)
        return self._crawled_before[source_id]

    def others(self, visit: FrontierRow, fingerprint: int | None) -> list[FrontierRow]:
        """The host's other addresses that give a text."""
        rows = frontier.giving(self._db, visit.host, fingerprint, _COMPARED) if fingerprint is not None else []
        return [row for row in rows if row.id != visit.id]

    def is_notice(self, visit: FrontierRow, others: list[FrontierRow]) -> bool:
        """Whether the text that all of these addresses give is a notice."""
        sightings = [self._sighting(row) for row in (visit, *others)] if others else []
        self._texts_read[visit.host] += 1
        return bool(sightings) and decide.is_notice(sightings, self._texts_read[visit.host])

    def compare_with_root(self, sitemap: FrontierRow, fingerprint: int, source: SourceRow | None, now: int) -> None:
        """The guessed address of a sitemap gave a web page, which may be what the source's own address gave."""
        others = self.others(sitemap, fingerprint)
        if self.is_notice(sitemap, others):
            self.retract(others, sitemap, source, now)

    def _sighting(self, row: FrontierRow) -> Sighting:
        """A page that an earlier crawl stored keeps its place when other addresses begin to give its text."""
        is_established = bool(row.page_id and row.page_id <= self._last_earlier_page and _holds_own_text(row))
        return Sighting(row.url, row.role, row.vouched or is_established, row.doubted_at is not None)

    def retract(self, rows: list[FrontierRow], latest: FrontierRow, source: SourceRow | None, now: int) -> None:
        """Take a notice back from addresses that gave it before it was known for one, and have them tried again."""
        db = self._db
        believed = [row for row in rows if row.problem != NOTICE.reason and row.role != "sitemap"]
        for row in sorted(believed, key=lambda row: row.standing != Provenance.COPY):
            values = {"problem": NOTICE.reason, "etag": None, "modified": None, "digest": 0}
            if not row.failures:
                values |= {"failures": 1, "recheck_at": now + schedule.retry_wait(1)}
            if row.doubted_at is None and row.standing != Provenance.FEED:
                values |= self._unstore(row)
            frontier.update(db, row.id, **values)
        if source and latest.host == parse(source.url).host:
            sources.update(db, source, error=NOTICE.reason)

    def _unstore(self, row: FrontierRow) -> dict[str, object]:
        """Remove the notice from the row's page, and give the row's new values."""
        db, values = self._db, {}
        page = pages.get(db, row.bookmark or row.page_id)
        if page and row.standing == Provenance.COPY and key_of(page.url) != row.key:
            duplicates.detach(db, row.key)
            values["page_id"] = None
        elif page and (row.entry or row.bookmark or not pages.remove(db, [page.id])):
            duplicates.withdraw(db, page.id, "blocked")
        return values | {"standing": None} | ({"task": Task.RESTORE, "due_at": READY} if row.entry else {})


def _holds_own_text(row: FrontierRow) -> bool:
    return row.standing is None and row.doubted_at is None and row.problem is None
