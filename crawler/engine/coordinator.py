"""The coordinator: it alone reads and writes the library during a crawl, and it holds the crawl lock meanwhile."""

import time
from collections import Counter
from collections.abc import Callable, Iterator

from ...common.addresses import key_of
from ...store import frontier, hosts, rechecks, sources
from ...store.database import Database
from .. import options, schedule
from ..record import source_refresh
from ..record.outcomes import Recorder, next_hop
from ..urls.parsed import parse
from .cleaning import Boilerplate
from .dispatch import Dispatcher
from .permissions import SourcePermissions
from .runners import Runner
from .screening import Screening

TRANSACTION_SECONDS, GAP_SECONDS = 0.02, 0.002
"""A waiting writer, such as a rating, gets its turn in the gap between two transactions."""

GATHER_SECONDS = 0.3
"""How long results may wait to be recorded with others."""

POLL_SECONDS, REPORT_SECONDS, CLEAN_SECONDS = 1.0, 0.25, 20.0
_BOOKMARKS_AT_ONCE = 5000


class Crawl:
    def __init__(self, db: Database, runner: Runner) -> None:
        self._db, self._runner = db, runner
        self._permissions = SourcePermissions(db)
        self._boilerplate = Boilerplate(db)
        screening = Screening(db, self._permissions, self._boilerplate)
        self._dispatcher = Dispatcher(db, self._permissions, screening, runner)
        self._recorder = Recorder(db, self._boilerplate.note_page)
        self._committed_at = 0.0
        self.checked: set[int] = set()

    @property
    def counts(self) -> Counter[str]:
        """Addresses `fetched`, pages `added` and `changed`, and `problems`."""
        return self._recorder.counts

    def run(self, report: Callable[[], None]) -> None:
        """Work until nothing is due, which includes whatever becomes due meanwhile."""
        with self._db.write(durable=False):
            frontier.set_done_count(self._db, 0)
            hosts.forget_before(self._db, _now() - schedule.MAX_HOLD - schedule.DAY)
            rechecks.some_improvable(self._db, None, source_refresh.IMPROVED, options.LAST_RANK)
        dispatcher, poll_at, report_at = self._dispatcher, 0.0, 0.0
        clean_at = time.monotonic() + CLEAN_SECONDS
        while True:
            if (started := time.monotonic()) >= poll_at or not dispatcher.busy:
                self._poll()
                if not dispatcher.busy or started >= clean_at:
                    self._boilerplate.clean(self._runner, but=set(frontier.ready_counts(self._db)))
                    clean_at = _after(started, CLEAN_SECONDS)
                if not dispatcher.busy:
                    return
                poll_at = _after(started, POLL_SECONDS)
            if (started := time.monotonic()) >= report_at:
                report()
                report_at = _after(started, REPORT_SECONDS)
            self._work()

    def _work(self) -> None:
        """Start jobs and take in their results. These are recorded several at a time, as each commit has a cost."""
        dispatcher = self._dispatcher
        dispatcher.dispatch()
        if dispatcher.busy:
            dispatcher.collect(self._time_to_record() if dispatcher.results else REPORT_SECONDS)
            dispatcher.dispatch()
        if (dispatcher.results or dispatcher.unsaved) and not self._time_to_record():
            self._write(self._record(), until_done=False)

    def _time_to_record(self) -> float:
        if self._dispatcher.waits_for_results:
            return 0
        return max(self._committed_at + GATHER_SECONDS - time.monotonic(), 0)

    def _poll(self) -> None:
        db, now = self._db, _now()
        self._runner.check()
        if sources.due(db, now) or frontier.sources_due_to_retry(db, now) or frontier.unqueued_bookmarks(db, 1):
            self._write(self._begin_checks(now), until_done=True)
        self._permissions.refresh()
        self._dispatcher.look_for_work()

    def _begin_checks(self, now: int) -> Iterator[bool]:
        db = self._db
        frontier.promote_due(db, now)
        for due in sources.due(db, now):
            if source := sources.get(db, due.id):
                if source.forced or source.error:
                    self._dispatcher.forget_failures(parse(source.url).host)
                source_refresh.begin(db, source, now)
                self.checked.add(source.id)
                if source.last_success is None and not source.failures:
                    self._runner.expect_pages()
            yield True
        for page_id, url in frontier.unqueued_bookmarks(db, _BOOKMARKS_AT_ONCE):
            frontier.add_bookmark(db, page_id, options.own_lead(url, "bookmark", key_of(url)))
            yield True

    def _record(self) -> Iterator[bool]:
        dispatcher = self._dispatcher
        dispatcher.save()
        while dispatcher.results:
            job, outcome = dispatcher.results.popleft()
            source = self._permissions.source_of(job.visit)
            if outcome.redirect:
                dispatcher.resume(next_hop(job, outcome, outcome.redirect, source))
            elif outcome.next_part:
                dispatcher.resume(outcome.next_part)
            else:
                first = job.parts.job if job.parts else job
                yield from (False for _ in self._recorder.record(first, outcome.whole or outcome, source, _now()))
                dispatcher.release(job)
            dispatcher.dispatch()  # A host whose delay has ended need not wait for the others' pages to be stored.
            yield True

    def _write(self, steps: Iterator[bool], *, until_done: bool) -> None:
        """Take the steps in short transactions. Each says whether the rest could as well be left for later."""
        while True:
            time.sleep(max(self._committed_at + GAP_SECONDS - time.monotonic(), 0))
            with self._db.write(durable=False):
                deadline = time.monotonic() + TRANSACTION_SECONDS
                while (may_stop := next(steps, None)) is not None and time.monotonic() < deadline:
                    pass
                frontier.set_done_count(self._db, self.counts["fetched"])
            self._committed_at = time.monotonic()
            if may_stop is None or (may_stop and not until_done):
                return


def _now() -> int:
    return int(time.time())


def _after(started: float, seconds: float) -> float:
    """When to repeat a chore that began at `started`. In a large library it is done less often, to stay cheap."""
    now = time.monotonic()
    return now + max(seconds, min(10 * (now - started), 10))
