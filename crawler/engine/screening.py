"""Making a job of a row in the frontier, and finding whether, and after what gap, its host may be asked."""

import math
from dataclasses import replace

from ...store import duplicates, pages
from ...store.crawl_records import FrontierRow, Provenance, Task
from ...store.database import Database
from ..fetch.robots import Rules
from ..jobs import DISALLOWED, KNOWN, POSTPONED, Job, Problem
from ..urls import scope
from ..urls.parsed import parse
from .cleaning import Boilerplate
from .host_state import Host
from .permissions import SourcePermissions


class Screening:
    def __init__(self, db: Database, permissions: SourcePermissions, boilerplate: Boilerplate) -> None:
        self._db, self._permissions, self._boilerplate = db, permissions, boilerplate

    def job(self, visit: FrontierRow) -> Job:
        problem = KNOWN if self._is_known(visit) else None
        if visit.task == Task.RESTORE:
            problem = Problem("notice", visit.problem or "")
        elif visit.task == Task.FEED_FIRST:
            problem = problem or POSTPONED
        is_undescribed = visit.role == "entry" and not visit.entry and visit.standing != Provenance.COPY
        page = pages.get(self._db, visit.page_id) if is_undescribed else None
        boilerplate = self._boilerplate.of_source(visit.source_id)
        return Job(visit, visit.url, title=page.title if page else "", boilerplate=boilerplate, problem=problem)

    def _is_known(self, visit: FrontierRow) -> bool:
        """Whether a feed's new entry is a page that the library has in full already."""
        source = self._permissions.source_of(visit)
        if visit.role != "entry" or visit.tried_at is not None or not source or source.kind != "feed":
            return False
        page = pages.get(self._db, pages.id_of(self._db, visit.key))
        return bool(page and page.kind == "article" and not duplicates.has_feed_text(self._db, page.id))

    def screened(self, host: Host, job: Job) -> tuple[Job, float]:
        """The job as it may go out, or with its problem, and the gap that must come before it."""
        url = parse(job.url)
        job = job if job.problem else self._permissions.cleared(job, url)
        if job.problem:
            return job, 0
        if host.hold and job.hops:
            return replace(job, problem=Problem("busy", "Its server has asked us to wait", math.ceil(host.hold))), 0
        if host.outage:
            return replace(job, problem=host.outage), 0
        delay = self._permissions.delay(job.visit, url)
        own_gap = host.gap(delay, None)
        if self._permissions.is_named_feed(job.visit):
            return job, own_gap
        rules = host.robots(url.origin)
        if rules is None:
            host.page_gap = own_gap
            return replace(job, for_robots=True), own_gap
        if isinstance(rules, Rules) and rules.allow(url.href):
            host.page_gap = host.gap(delay, rules)
            is_feed = job.visit.role == "root" and scope.looks_like_feed(job.url)
            return job, own_gap if is_feed else host.page_gap
        problem = DISALLOWED if isinstance(rules, Rules) else rules
        host_answers = problem.cause in ("unusable", "failed") and not problem.wait
        if host_answers and self._permissions.may_be_named_feed(job.visit):
            return replace(job, only_if_feed=True), own_gap
        return replace(job, problem=problem), 0
