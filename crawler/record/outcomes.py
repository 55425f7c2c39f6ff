"""Writing an outcome to the library: the page, what it leads to, and when its address is next due."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from ...common.errors import BadInput
from ...common.records import Predetermined
from ...common.stories import titles_agree
from ...store import duplicates, frontier, pages, predetermined, rechecks, sources
from ...store.crawl_records import FrontierRow, Provenance, SourceRow, Task
from ...store.database import Database
from .. import options, schedule
from ..jobs import KNOWN, NO_TEXT, NOTICE, POSTPONED, FetchOutcome, Job, Problem
from ..urls import safety, scope
from ..urls.parsed import parse
from . import dedupe, next_turn, source_refresh, storing
from .dedupe import StoreResult
from .discovery import Discovery
from .intake import Intake, Taken
from .listings import take_list

MAX_REDIRECTS = 10

_UNSTORABLE = Problem("unusable", "It holds values that cannot be stored")
_FRUITLESS = 2
"""After so many of a source's pages have added nothing to their feed's text, the others are not fetched."""

log = logging.getLogger(__name__)


def next_hop(job: Job, outcome: FetchOutcome, target: str, source: SourceRow | None) -> Job:
    """The job that follows a redirect, or that says why it is not followed."""
    visit, problem = job.visit, None
    if job.hops >= MAX_REDIRECTS:
        problem = Problem("unusable", f"It redirects more than {MAX_REDIRECTS} times")
    elif visit.role in ("page", "entry", "bookmark") and scope.is_home(target) and not scope.is_home(visit.url):
        problem = Problem("gone" if outcome.permanent else "blocked", "It redirects to the home page")
    elif source and visit.role == "page" and not scope.in_scope(parse(target), source.scope):
        problem = Problem("unusable", "It redirects out of the source's host and folder")
    if problem:
        return replace(job, problem=problem)
    permanent = job.permanent and outcome.permanent
    return replace(job, url=target, hops=job.hops + 1, permanent=permanent, cookies=outcome.cookies, only_if_feed=False)


class Recorder:
    def __init__(self, db: Database, on_page: Callable[[int], None]) -> None:
        """`on_page` is given the source of each page that has been added or changed."""
        self._db, self._on_page = db, on_page
        self._discovery, self._intake = Discovery(db), Intake(db)
        self._fruitless: Counter[int | None] = Counter()
        self.counts: Counter[str] = Counter()

    def record(self, job: Job, outcome: FetchOutcome, source: SourceRow | None, now: int) -> Iterator[None]:
        """Call inside a transaction, which may be committed at each yield. The address is marked as done last."""
        try:
            yield from self._record(job, outcome, source, now)
        except (BadInput, ValueError, OverflowError):
            log.exception("Unexpected error in storing %s", safety.redacted(job.url))
            # Left ready, it would stop every later crawl at the same place.
            yield from self._record(job, FetchOutcome(_UNSTORABLE), source, now)

    def _record(self, job: Job, outcome: FetchOutcome, source: SourceRow | None, now: int) -> Iterator[None]:
        db = self._db
        visit = frontier.get(db, job.visit.id)
        # Meanwhile the source may have been removed, or the address given other work.
        if visit is None or visit.skipped or (visit.stamp, visit.task) != (job.visit.stamp, job.visit.task):
            return
        job = replace(job, visit=visit)
        if source and visit.role == "root":
            outcome = source_refresh.vet(source, outcome)
        taken = self._take(job, outcome, source, now)
        if taken.problem:
            links = () if taken.problem == NOTICE else outcome.links
            outcome = FetchOutcome(taken.problem, fingerprint=outcome.fingerprint, links=links)
        found = 0
        if source:
            if visit.role == "root":
                source_refresh.identify(db, source, job, outcome)
                self._discovery.forget(source)
            for count in self._discover(job, outcome, source, taken, now):
                found += count
                yield
                if frontier.get(db, visit.id) is None:
                    return
            self._tell_source(visit, outcome, source, taken.stored, now)
        self._finish(visit, outcome, taken, now, found=found)
        if source and taken.stored and taken.stored.status != "same":
            self._on_page(source.id)

    def _take(self, job: Job, outcome: FetchOutcome, source: SourceRow | None, now: int) -> Taken:
        db, visit, problem, page = self._db, job.visit, outcome.problem, outcome.page
        taken = Taken()
        if problem == KNOWN and source and (page_id := pages.id_of(db, visit.key)):
            duplicates.adopt(db, page_id, source.id)
            taken.stored = StoreResult(page_id)
        elif page and outcome.from_feed:
            taken.stored = storing.store_feed_text(db, job, outcome, page, now)
        elif page:
            self._note_gain(visit, len(page.text))
            taken = self._intake.take(job, outcome, page, source, now)
            if taken.stored and source:
                dedupe.join_parts(db, source.id, taken.stored.page_id, outcome.part_urls)
        elif visit.role == "sitemap" and outcome.fingerprint is not None:
            self._intake.notices.compare_with_root(visit, outcome.fingerprint, source, now)
        elif visit.role == "root" and visit.page_id and problem == NO_TEXT and outcome.links and not visit.vouched:
            pages.remove(db, [visit.page_id])  # It was a notice, at the site's first check.
        if visit.is_optional:
            return taken
        if visit.bookmark:
            if not taken.stored and not (problem and (problem.wait or problem.cause == "busy")):
                duplicates.give_up_waiting(db, visit.bookmark)
        elif problem and problem.cause in ("gone", "noindex") and (not page or visit.standing == Provenance.COPY):
            dedupe.lose(db, visit)
        if taken.stored and source and source.predetermined:
            predetermined.move(db, [taken.stored.page_id], Predetermined.NAMED)
        return taken

    def _note_gain(self, visit: FrontierRow, length: int) -> None:
        """Stop fetching a source's postponed pages once they prove to have no more than their feed."""
        if visit.task == Task.IMPROVE and visit.standing == Provenance.FEED:
            held = pages.get(self._db, visit.page_id)
            self._fruitless[visit.source_id] += 1 if held and length < 1.5 * len(held.text) else -1
            if self._fruitless[visit.source_id] >= _FRUITLESS:
                frontier.leave_until_opened(self._db, visit)

    def _discover(self, job: Job, outcome: FetchOutcome, source: SourceRow, taken: Taken, now: int) -> Iterator[int]:
        visit = job.visit
        if outcome.url_list:
            yield from take_list(self._db, source, visit, outcome.url_list, now)
        elif visit.depth < options.depth_limit(source):
            is_first_page = visit.role == "root" and (outcome.page or outcome.links or outcome.feeds)
            if is_first_page and not (source.predetermined and source.depth is None):
                self._discovery.find_lists(source, job.url, outcome.feeds, outcome.links)
            links = self._discovery.steady_links(source, visit, outcome.links)
            if links is None:
                taken.next_task = Task.SECOND_LOOK
            elif links:
                is_copy = bool(taken.stored and taken.stored.standing == Provenance.COPY)
                yield from self._discovery.follow(source, visit, links, is_copy=is_copy)

    def _tell_source(
        self, visit: FrontierRow, outcome: FetchOutcome, source: SourceRow, stored: StoreResult | None, now: int
    ) -> None:
        is_first = visit.is_new_page or (visit.role == "root" and visit.digest is None)
        if is_first and (stored or outcome.links):
            sources.update(self._db, source, spent=source.spent + 1)
        if stored and stored.status == "added" and outcome.page and outcome.page.kind == "article":
            source_refresh.found_news(self._db, source, now)
        if visit.role == "root":
            source_refresh.conclude(self._db, source, outcome, now)

    def _finish(self, visit: FrontierRow, outcome: FetchOutcome, taken: Taken, now: int, *, found: int) -> None:
        stored, problem = taken.stored, outcome.problem
        is_bare_index = problem == NO_TEXT and outcome.links and not visit.entry
        fault = problem if problem and problem.is_fault and not is_bare_index else None
        values: next_turn.Values = {"tried_at": now, "failures": 0, "task": Task.FETCH}
        values |= dict.fromkeys(["due_at", "deferred_at", "hold_until", "problem"])
        if stored and not visit.bookmark:
            values |= {"page_id": stored.page_id, "standing": stored.standing, "canonical": stored.canonical}
        if outcome.fingerprint is not None or (fault and visit.task != Task.RESTORE):
            values |= {"fingerprint": outcome.fingerprint, "vouched": taken.vouched, "doubted_at": taken.doubted_at}
        changed = bool(found or (stored and stored.status != "same" and outcome.fingerprint != visit.fingerprint))
        if visit.task == Task.ANNOUNCED:
            values["false_alarms"] = 0 if changed else visit.false_alarms + 1
        if fault and not next_turn.is_settled_by(visit, fault):
            values |= next_turn.after_fault(visit, outcome, fault, now)
        elif problem == POSTPONED:
            values |= {"task": Task.IMPROVE, "due_at": now + schedule.FIRST_RETRY, "rank": options.LAST_RANK}
        else:
            values |= self._settled(visit, outcome, stored, now, changed=changed)
            # A sitemap at the usual address was only a guess.
            values["problem"] = fault.reason if fault and visit.role != "sitemap" else None
        if taken.next_task:
            values |= next_turn.at_once(visit, outcome, taken.next_task)
        elif visit.rank == options.LAST_RANK:
            values["rank"] = options.RANKS[visit.role] + visit.depth
        frontier.update(self._db, visit.id, **values)
        self.counts.update(["fetched", stored.status if stored else "none"])
        self.counts["problems"] += bool(values["problem"] and not stored and visit.source_id and not taken.next_task)

    def _settled(
        self, visit: FrontierRow, outcome: FetchOutcome, stored: StoreResult | None, now: int, *, changed: bool
    ) -> next_turn.Values:
        db = self._db
        if visit.failures >= 2 and not outcome.problem:
            rechecks.failing_like(db, visit, now)
        if visit.role == "sitemap":
            is_listing = not outcome.problem
        else:
            page = outcome.page or (visit.depth == 1 and pages.get(db, visit.page_id))
            is_listing = page.kind == "listing" if page else bool(outcome.links)
        on_probation = self._is_on_probation(visit, outcome, stored)
        if visit.standing == Provenance.UNCONFIRMED and visit.role == "page" and next_turn.is_first_recheck(visit):
            rechecks.siblings(db, visit, 2)
        when = next_turn.recheck_at(visit, now, changed=changed, is_listing=is_listing, on_probation=on_probation)
        validators = {"etag": outcome.etag, "modified": outcome.modified, "digest": outcome.digest}
        return {"recheck_at": when} | (next_turn.unread(visit, outcome) if outcome.problem else validators)

    def _is_on_probation(self, visit: FrontierRow, outcome: FetchOutcome, stored: StoreResult | None) -> bool:
        """Whether what the address gave may have been a notice that we could not tell from a page."""
        standing, page_id = (stored.standing, stored.page_id) if stored else (visit.standing, visit.page_id)
        if standing == Provenance.COPY and (original := pages.get(self._db, page_id)):
            return scope.last_segment(original.url) != scope.last_segment(visit.url)
        if standing == Provenance.FEED and not outcome.problem:
            return not (outcome.page and titles_agree(outcome.page.title, outcome.title))
        return standing == Provenance.UNCONFIRMED
