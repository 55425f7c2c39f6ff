"""When an address is next due, given how its turn went. Each function returns values for its row in the frontier."""

from typing import Any

from ...store.crawl_records import READY, FrontierRow, Provenance, Task
from .. import options, schedule
from ..jobs import FetchOutcome, Problem

Values = dict[str, Any]


def after_fault(visit: FrontierRow, outcome: FetchOutcome, problem: Problem, now: int) -> Values:
    """A server in trouble is asked again at a due time, and an address that refused with a later check of its source.

    A source's own address and its feeds are asked with every check anyway.
    """
    failures = max(visit.failures + (visit.task != Task.RESTORE), 1)
    values: Values = {"failures": failures, "problem": problem.reason, "recheck_at": None}
    if visit.is_optional and visit.standing != Provenance.FEED:
        if problem.cause == "gone":
            # The page stays as it is until the address is due anyway.
            return {"problem": problem.reason, "task": Task.FETCH if visit.role == "page" else Task.ON_DEMAND}
        values["task"] = Task.FETCH if visit.role == "page" else Task.ON_DEMAND
    if problem.may_pass:
        hold_until = problem.wait and now + problem.wait + 1
        due_at = hold_until or now + schedule.back_off(failures, schedule.MAX_PAGE_RETRY)
        return values | {"hold_until": hold_until, "due_at": None if visit.role == "root" else due_at}
    values |= unread(visit, outcome)
    if visit.role == "bookmark":
        return values | {"due_at": now + schedule.retry_wait(failures + 2)}
    if visit.role in ("root", "feed"):
        return values
    # A link that has never worked is more likely dead than down.
    head_start = 2 if visit.role == "page" and visit.page_id is None and problem.cause != "notice" else 0
    return values | {"recheck_at": now + schedule.retry_wait(failures + head_start)}


def is_settled_by(visit: FrontierRow, problem: Problem) -> bool:
    """Whether a problem only shows that the address is nothing to read, so that it needs no early retry."""
    if visit.role == "sitemap":
        return visit.depth == 0 and not problem.may_pass
    return visit.role == "page" and visit.page_id is None and problem.cause in ("noindex", "unusable", "private")


def unread(visit: FrontierRow, outcome: FetchOutcome) -> Values:
    """After a problem the next answer is read in full, since the same body must give the same problem."""
    was_read = visit.digest is not None or bool(outcome.links)
    return {"etag": None, "modified": None, "digest": 0 if was_read else None}


def at_once(visit: FrontierRow, outcome: FetchOutcome, task: Task) -> Values:
    rank = options.LAST_RANK if task == Task.SECOND_LOOK else visit.rank
    return unread(visit, outcome) | {"task": task, "due_at": READY, "rank": rank}


def is_first_recheck(visit: FrontierRow) -> bool:
    return _last_wait(visit) == schedule.probation_wait(None)


def _last_wait(visit: FrontierRow) -> int | None:
    return visit.recheck_at - visit.tried_at if visit.recheck_at and visit.tried_at and not visit.failures else None


def recheck_at(visit: FrontierRow, now: int, *, changed: bool, is_listing: bool, on_probation: bool) -> int | None:
    """When to read an address again that gave what it should."""
    last_wait = _last_wait(visit)
    if on_probation and (wait := schedule.probation_wait(last_wait)):
        return now + wait
    if visit.role not in ("page", "sitemap"):
        return None
    watched = is_listing and (visit.role == "sitemap" or visit.depth == 1)
    return now + schedule.recheck_wait(last_wait, changed=changed, watched=watched)
