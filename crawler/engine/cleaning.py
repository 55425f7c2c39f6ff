"""Learning each source's boilerplate during a crawl, and taking it out of the pages that were stored before."""

import logging
import time
from collections import Counter

from ...common import articles
from ...content.document import Document
from ...store import boilerplate, duplicates, frontier, pages
from ...store.crawl_records import Provenance
from ...store.database import Database
from ..jobs import CLEANING, FetchOutcome, Job
from ..record.recurring import recurring_paragraphs
from .runners import Runner

SAMPLE, LONGEST_SAMPLED = 30, 200_000
MAX_PARAGRAPHS = 200
_BATCH = 16
_CHECKPOINTS = frozenset(4**power for power in range(1, 10))

log = logging.getLogger(__name__)


class Boilerplate:
    """Lives for one crawl."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._known: dict[int, frozenset[str]] = {}
        self._added: Counter[int] = Counter()
        self._unsampled: set[int] = set()

    def of_source(self, source_id: int | None) -> frozenset[str]:
        if source_id and source_id not in self._known:
            self._known[source_id] = boilerplate.of_source(self._db, source_id)
        return self._known[source_id] if source_id else frozenset()

    def note_page(self, source_id: int) -> None:
        """Inside a transaction: a page has been stored. The source's pages are sampled ever more rarely."""
        self._added[source_id] += 1
        self._unsampled.add(source_id)
        if self._added[source_id] in _CHECKPOINTS:
            self._learn(source_id)

    def _learn(self, source_id: int) -> None:
        self._unsampled.discard(source_id)
        found = recurring_paragraphs(boilerplate.latest_pages(self._db, source_id, SAMPLE, LONGEST_SAMPLED))
        if not self.of_source(source_id).issuperset(found):
            boilerplate.add(self._db, source_id, found, MAX_PARAGRAPHS)
            del self._known[source_id]

    def clean(self, runner: Runner, *, but: set[int | None]) -> None:
        """Finish with all sources but those that still have pages on their way."""
        db = self._db
        for source_id in self._unsampled - but:
            with db.write(durable=False):
                self._learn(source_id)
        for source_id, paragraphs in boilerplate.uncleaned(db).items():
            if source_id not in but:
                self._clean_pages(runner, source_id, boilerplate.pages_with(db, source_id, paragraphs))
                with db.write(durable=False):
                    boilerplate.set_cleaned(db, source_id)

    def _clean_pages(self, runner: Runner, source_id: int, page_ids: list[int]) -> None:
        step = _BATCH * runner.cores
        for start in range(0, len(page_ids), step):
            jobs = [job for page_id in page_ids[start : start + step] if (job := self._job(source_id, page_id))]
            batches = [batch for lane in range(runner.cores) if (batch := jobs[lane :: runner.cores])]
            for batch, future in [(batch, runner.submit(batch, quick=True)) for batch in batches]:
                if error := future.exception():
                    log.error("Unexpected error in removing boilerplate", exc_info=error)
                    continue
                with self._db.write(durable=False):
                    for job, outcome in zip(batch, future.result(), strict=False):
                        self._store(job, outcome)

    def _job(self, source_id: int, page_id: int) -> Job | None:
        page, visit = pages.get(self._db, page_id), frontier.main_row_of(self._db, page_id)
        if not (page and visit):
            return None
        stored = Document(page.title, page.text, articles.unpack(pages.packed_html(self._db, page_id)))
        return Job(visit, page.url, problem=CLEANING, stored=stored, boilerplate=self.of_source(source_id))

    def _store(self, job: Job, outcome: FetchOutcome) -> None:
        db, visit = self._db, job.visit
        if not (held := pages.get(db, visit.page_id)) or outcome.problem != CLEANING:
            return
        if not outcome.page:
            duplicates.withdraw(db, held.id)
            return
        pages.put(db, [outcome.page._replace(key=duplicates.a_key_of(db, held.id))], int(time.time()))
        if outcome.from_feed:
            frontier.update(db, visit.id, standing=Provenance.FEED)
