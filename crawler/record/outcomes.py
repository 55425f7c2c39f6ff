"""Writing an outcome to the library: the page, what it leads to, and when its address is next due."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...common.errors import BadInput
from ...common.records import Predetermined
from ...store import duplicates, frontier, pages, predetermined, sources
from ...store.crawl_records import FrontierRow, SourceRow
from ...store.database import Database
from .. import options, schedule
from ..jobs import KNOWN, NO_PAGE, NO_TEXT, FetchOutcome, Job, Problem
from ..urls import scope
from ..urls.parsed import parse
from . import dedupe, source_refresh
from .dedupe import StoreResult
from .discovery import Discovery

MAX_REDIRECTS = 10


def next_hop(job: Job, target: str, permanent: bool, source: SourceRow | None) -> Job:
    """The job that follows a redirect, or that says why it is not followed."""
    visit, problem = job.visit, None
    if job.hops >= MAX_REDIRECTS:
        problem = Problem("unusable", f"It redirects more than {MAX_REDIRECTS} times")
    elif visit.role in ("page", "entry", "bookmark") and scope.is_home(target) and not scope.is_home(visit.url):
        problem = Problem("gone" if permanent else "blocked", "It redirects to the home page")
    elif source and visit.role == "page" and not scope.in_scope(parse(target), source.scope):
        problem = Problem("unusable", "It redirects out of the source's host and folder")
    if problem:
        return replace(job, problem=problem)
    return Job(visit, target, job.hops + 1, job.permanent and permanent)


class Recorder:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._discovery = Discovery(db)
        self.counts: Counter[str] = Counter()

    def record(self, job: Job, outcome: FetchOutcome, source: SourceRow | None, now: int) -> Iterator[None]:
        """Call inside a transaction, which may be committed at each yield. The address is marked as done last."""
        try:
            yield from self._record(job, outcome, source, now)
        except (BadInput, ValueError, OverflowError):
            # Left ready, it would stop every later crawl at the same place.
            yield from self._record(
                job, FetchOutcome(Problem("unusable", "It holds values that cannot be stored")), source, now
            )

    def _record(self, job: Job, outcome: FetchOutcome, source: SourceRow | None, now: int) -> Iterator[None]:
        visit = frontier.get(self._db, job.visit.id)
        # The source may have been removed meanwhile, or its feed may have said something newer.
        if visit is None or visit.stamp != job.visit.stamp:
            return
        job = replace(job, visit=visit)
        if source is None:
            return self._record_bookmark(job, outcome, now)
        if visit.role == "root":
            outcome = source_refresh.vet(source, outcome)
            source_refresh.identify(self._db, source, job, outcome)
            self._discovery.forget(source)
        kept = self._keep(job, outcome, source, now)
        news = 0
        for found in self._discover(job, outcome, source, kept):
            news += found
            yield
            if frontier.get(self._db, visit.id) is None:
                return None
        is_first = visit.is_new_page or (visit.role == "root" and visit.digest is None)
        if is_first and (kept or outcome.links):
            sources.update(self._db, source, spent=source.spent + 1)
        if news:
            source_refresh.found_news(self._db, source, now)
        if visit.role == "root":
            source_refresh.conclude(self._db, source, outcome, now)
        return self._finish(visit, outcome, kept, now, changed=bool(news or (kept and kept.status != "same")))

    def _keep(self, job: Job, outcome: FetchOutcome, source: SourceRow, now: int) -> StoreResult | None:
        db, visit, problem = self._db, job.visit, outcome.problem
        kept = None
        if problem is KNOWN:
            if page_id := pages.id_of(db, visit.key):
                duplicates.adopt(db, page_id, source.id)
                kept = StoreResult(page_id)
        elif outcome.page:
            kept = dedupe.keep(db, job, outcome.page, outcome.canonical, source, now)
        if problem and problem.cause in ("gone", "noindex") and not (outcome.page and visit.standing != "copy"):
            dedupe.lose(db, visit)
        if kept and source.predetermined:
            predetermined.move(db, [kept.page_id], Predetermined.NAMED)
        return kept

    def _discover(self, job: Job, outcome: FetchOutcome, source: SourceRow, kept: StoreResult | None) -> Iterator[int]:
        visit = job.visit
        if outcome.url_list:
            yield from self._discovery.take(source, visit, outcome.url_list)
        elif visit.depth < options.depth_limit(source):
            is_first_page = visit.role == "root" and (outcome.page or outcome.links or outcome.feeds)
            if is_first_page and not (source.predetermined and source.depth is None):
                self._discovery.find_catalogues(source, job.url, outcome.feeds, outcome.links)
            yield from self._discovery.follow(
                source, visit, outcome.links, is_copy=bool(kept and kept.standing == "copy")
            )

    def _record_bookmark(self, job: Job, outcome: FetchOutcome, now: int) -> None:
        problem = outcome.problem
        is_postponed = problem and (problem.wait or problem.cause == "busy")
        kept = None if is_postponed else dedupe.fill_bookmark(self._db, job, outcome.page, now)
        self._finish(job.visit, outcome, kept, now, changed=False)
        if not (problem and problem.may_pass):
            frontier.delete(self._db, job.visit.id)

    def _finish(
        self, visit: FrontierRow, outcome: FetchOutcome, kept: StoreResult | None, now: int, *, changed: bool
    ) -> None:
        problem = None if outcome.problem in (KNOWN, NO_PAGE) else outcome.problem
        problem = None if problem == NO_TEXT and outcome.links and not visit.entry else problem
        # A sitemap at the usual address was only a guess.
        is_notable = problem and not (visit.role == "sitemap" and visit.depth == 0 and not problem.may_pass)
        values: dict[str, Any] = {"tried_at": now, "failures": 0} | dict.fromkeys(
            ["due_at", "deferred_at", "hold_until"]
        )
        values["problem"] = problem.reason if problem and is_notable else None
        if kept:
            values |= {"page_id": kept.page_id, "standing": kept.standing, "canonical": kept.canonical}
        if problem and problem.may_pass:
            values |= _retry(visit, problem, now)
        else:
            values |= _validators(visit, outcome) | {"entry": None}
            values["recheck_at"] = self._recheck_at(visit, outcome, now, changed=changed)
        frontier.update(self._db, visit.id, **values)
        self.counts.update(
            ["fetched", kept.status if kept else "none"]
            + ["problems"] * bool(is_notable and not kept and visit.source_id)
        )

    def _recheck_at(self, visit: FrontierRow, outcome: FetchOutcome, now: int, *, changed: bool) -> int | None:
        if visit.role not in ("page", "sitemap"):
            return None
        watched = visit.role == "sitemap" and not outcome.problem
        if visit.role == "page" and visit.depth == 1:
            page = outcome.page or duplicates.held(self._db, visit.page_id)
            watched = page.kind == "listing" if page else bool(outcome.links)
        last_wait = visit.recheck_at - visit.tried_at if visit.recheck_at and visit.tried_at else None
        return now + schedule.recheck_wait(last_wait, changed=changed, watched=watched)


def _retry(visit: FrontierRow, problem: Problem, now: int) -> dict[str, Any]:
    """A source's own address is retried by its next check."""
    hold_until = problem.wait and now + problem.wait + 1
    due_at = hold_until or now + schedule.back_off(visit.failures + 1, schedule.MAX_PAGE_RETRY)
    return {
        "failures": visit.failures + 1,
        "hold_until": hold_until,
        "due_at": None if visit.role == "root" else due_at,
    }


def _validators(visit: FrontierRow, outcome: FetchOutcome) -> dict[str, Any]:
    """After a problem the next answer is read in full, since the same body must give the same problem."""
    if outcome.problem:
        was_read = visit.digest is not None or bool(outcome.links)
        return {"etag": None, "modified": None, "digest": 0 if was_read else None}
    return {"etag": outcome.etag, "modified": outcome.modified, "digest": outcome.digest}
