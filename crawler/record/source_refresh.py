"""A source's check: starting it, and what its own address shows about its kind, its health and its next due time."""

from ...common.addresses import key_of
from ...store import frontier, hosts, sources
from ...store.crawl_records import SourceRow
from ...store.database import Database
from .. import options, schedule
from ..jobs import FetchOutcome, Job, Problem
from ..urls import safety
from ..urls import scope as links
from ..urls.parsed import parse, parsed

RECHECKS = 100
"""How many known pages one scheduled check asks for again."""

_NO_LONGER = "It is no longer a {}: it gives a web page"


def begin(db: Database, source: SourceRow, now: int) -> None:
    """Queue a due source's work. Asking for everything during a check does not repeat what that check has done."""
    joins = source.forced == sources.THE_REST and (source.checked_at or 0) <= now
    if not frontier.has_untried(db, source.id):
        sources.update(db, source, spent=0)
    if frontier.root_due(db, source.id) is None:
        # Relative links would inherit credentials from the address. They are sent as a header instead.
        frontier.add(db, source.id, [options.own_lead(safety.masked(source.url), "root", key_of(source.url))])
    if source.forced:
        frontier.requeue_all(db, source.id, now, source.checked_at if joins else None)
    else:
        frontier.requeue_watched(db, source.id, now, RECHECKS)
    if source.forced and not joins and (source.error or source.kind != "feed"):
        hosts.forget_robots(db, parse(source.url).origin)
    due_at = max(schedule.next_check(source.schedule, source.interval, now), frontier.root_due(db, source.id) or 0)
    sources.update(db, source, due_at=due_at, forced=False, fresh=False, checked_at=source.checked_at if joins else now)


def vet(source: SourceRow, outcome: FetchOutcome) -> FetchOutcome:
    """A feed that now gives a web page, such as a parked domain's, has failed. It has not become a site."""
    if source.kind in ("feed", "sitemap") and (outcome.page or outcome.links):
        return FetchOutcome(Problem("unusable", _NO_LONGER.format(source.kind)))
    return outcome


def identify(db: Database, source: SourceRow, job: Job, outcome: FetchOutcome) -> None:
    """Learn the source's kind, title and scope from what its own address gave."""
    if catalogue := outcome.url_list:
        kind = "feed" if catalogue.kind == "feed" else "sitemap"
        sources.update(db, source, kind=kind, scope=None)
        sources.learn_title(db, source, catalogue.title)
        if job.hops and job.permanent:
            _move(db, source, job)
    elif outcome.page or outcome.links or outcome.feeds:
        scope: str | None = links.scope_after_redirect(source.url, job.url, outcome.links)
        names_list = source.predetermined and source.depth is None
        is_article = outcome.page and outcome.page.kind == "article"
        kind = "page" if source.depth == 0 or (names_list and is_article) else "site"
        inside = sum(links.in_scope(url, scope) for url in map(parsed, outcome.links * names_list) if url)
        if names_list and 2 * inside < len(outcome.links):
            scope = None
        sources.update(db, source, kind=kind, scope=scope)
        sources.learn_title(db, source, outcome.title)


def _move(db: Database, source: SourceRow, job: Job) -> None:
    """Adopt a feed's new address. What the owner allowed the old host is not passed on to another."""
    old, new, key = parse(source.url), parse(job.url), key_of(job.url)
    if old.username or old.password or sources.id_of(db, key) not in (None, source.id):
        return
    sources.update(db, source, url=new.href)
    sources.set_moved_key(db, source.id, key)
    frontier.update(db, job.visit.id, url=new.href, host=new.host)
    if new.host != old.host:
        sources.update(db, source, allow_private=False, delay=source.delay or None)


def conclude(db: Database, source: SourceRow, outcome: FetchOutcome, now: int) -> None:
    """Record how the source's own address fared. A page that cannot be stored will do if it leads somewhere."""
    problem = outcome.problem
    if problem is None or (source.kind == "site" and (outcome.links or outcome.feeds)):
        interval = source.interval if source.fresh else schedule.slower(source.interval)
        due_at = schedule.next_check(source.schedule, interval, now)
        sources.update(db, source, error=None, failures=0, last_success=now, interval=interval, due_at=due_at)
        return
    due_at = now + schedule.back_off(source.failures + 1, schedule.MAX_SOURCE_RETRY)
    if source.schedule:
        due_at = min(due_at, schedule.next_tick(source.schedule, now))
    due_at = now + problem.wait + 1 if problem.wait else due_at
    sources.update(db, source, error=problem.reason, failures=source.failures + 1, due_at=due_at)


def found_news(db: Database, source: SourceRow, now: int) -> None:
    """Check sooner from now on. The first check finds everything, which says nothing of how often it changes."""
    if not source.fresh:
        interval = schedule.faster(source.interval) if source.last_success else source.interval
        due_at = min(source.due_at, schedule.next_check(source.schedule, interval, now))
        sources.update(db, source, fresh=True, interval=interval, due_at=due_at)
