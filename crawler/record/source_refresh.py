"""A source's check: starting it, and what its own address shows about its kind, its health and its next due time."""

import logging

from ...common.addresses import key_of
from ...store import duplicates, frontier, hosts, pages, rechecks, sources
from ...store.crawl_records import Forced, SourceRow
from ...store.database import Database
from .. import options, schedule
from ..jobs import DISALLOWED, FetchOutcome, Job, Problem
from ..urls import safety, scope
from ..urls.parsed import parse, parsed

RECHECKS = 100
"""How many known pages one scheduled check asks for again."""

RETRIES_A_DAY = 5
"""How many of a source's long-failing addresses are tried each day, ahead of their back-off."""

IMPROVED = 20
"""How many pages that lack their HTML one check fetches."""

_ENTRIES_KEPT = 14 * schedule.DAY
_NOT_A_FEED = Problem("notice", "It gives a web page, such as a notice, and not a feed")

log = logging.getLogger(__name__)


def begin(db: Database, source: SourceRow, now: int) -> None:
    """Queue a due source's work. Asking for everything during a check does not repeat what that check has done."""
    joins = source.forced == Forced.THE_REST and (source.checked_at or 0) <= now
    if not frontier.has_untried(db, source.id):
        sources.update(db, source, spent=0)
    if frontier.root_due(db, source.id) is None:
        # Relative links would inherit credentials from the address. They are sent as a header instead.
        frontier.add(db, source.id, [options.own_lead(safety.masked(source.url), "root", key_of(source.url))])
    if source.forced:
        rechecks.everything(db, source.id, now, source.checked_at if joins else None)
    else:
        rechecks.overdue(db, source.id, now, RECHECKS)
        rechecks.some_failing(db, source.id, now, RETRIES_A_DAY)
    rechecks.some_improvable(db, source.id, IMPROVED, options.LAST_RANK)
    frontier.forget_entries(db, source.id, before=now - _ENTRIES_KEPT)
    if source.forced and not joins and (source.error or source.kind != "feed"):
        hosts.forget_robots(db, parse(source.url).origin)
    interval = source.interval if source.failures else _interval_without_news(source)
    due_at = max(schedule.next_check(source.schedule, interval, now), frontier.root_due(db, source.id) or 0)
    # The first check finds everything, which says nothing of how often the source changes.
    fresh, checked_at = source.last_success is None, source.checked_at if joins else now
    sources.update(db, source, due_at=due_at, interval=interval, forced=Forced.NO, fresh=fresh, checked_at=checked_at)


def _interval_without_news(source: SourceRow) -> int:
    return source.interval if source.fresh or source.last_success is None else schedule.slower(source.interval)


def vet(source: SourceRow, outcome: FetchOutcome) -> FetchOutcome:
    """A feed that gives a web page, such as a parked domain's, has failed. It has not become a site."""
    if not (outcome.page or outcome.links):
        return outcome
    if source.kind in ("feed", "sitemap"):
        return FetchOutcome(Problem("notice", f"It is no longer a {source.kind}: it gives a web page"))
    if source.depth is None and scope.looks_like_feed(source.url):
        offered = scope.main_feeds(outcome.feeds, outcome.links, parse(source.url).host)
        if all(key_of(feed) == key_of(source.url) for feed in offered):
            return FetchOutcome(_NOT_A_FEED)
    return outcome


def identify(db: Database, source: SourceRow, job: Job, outcome: FetchOutcome) -> None:
    """Learn the source's kind, title and scope from what its own address gave."""
    if url_list := outcome.url_list:
        _discard_web_page(db, source, job)
        sources.update(db, source, kind="feed" if url_list.kind == "feed" else "sitemap", scope=None)
        sources.learn_title(db, source, url_list.title)
        if job.has_moved:
            _move(db, source, job)
    elif outcome.problem == DISALLOWED and job.only_if_feed:
        sources.update(db, source, kind=source.kind or "site")
    elif (outcome.page or outcome.links or outcome.feeds) and not (
        outcome.problem and outcome.problem.cause == "notice"
    ):
        within: str | None = scope.scope_after_redirect(source.url, job.url, outcome.links)
        names_list = source.predetermined and source.depth is None
        is_article = outcome.page and outcome.page.kind == "article"
        if names_list:
            inside = sum(scope.in_scope(url, within) for url in map(parsed, outcome.links) if url)
            within = None if 2 * inside < len(outcome.links) else within
        kind = "page" if source.depth == 0 or (names_list and is_article) else "site"
        sources.update(db, source, kind=kind, scope=within)
        sources.learn_title(db, source, outcome.title)


def _discard_web_page(db: Database, source: SourceRow, job: Job) -> None:
    """What an address gave before it proved to be a feed was a notice, and so was its title."""
    if source.kind in ("site", "page"):
        if page := pages.get(db, job.visit.page_id):
            duplicates.set_aside(db, page)
        frontier.forget_site(db, source.id)
        sources.update(db, source, title=None if source.title == source.own_title else source.title, own_title=None)


def _move(db: Database, source: SourceRow, job: Job) -> None:
    """Adopt a feed's new address. What the owner allowed the old host is not passed on to another."""
    old, new, key = parse(source.url), parse(job.url), sources.key_for(job.url)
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
        log.info("Checked %s", safety.redacted(source.url))
        due_at = schedule.next_check(source.schedule, _interval_without_news(source), now)
        sources.update(db, source, error=None, failures=0, last_success=now, due_at=due_at)
        return
    log.info("Checked %s: %s", safety.redacted(source.url), problem.reason)
    due_at = now + schedule.back_off(source.failures + 1, schedule.MAX_SOURCE_RETRY)
    if source.schedule:
        due_at = min(due_at, schedule.next_tick(source.schedule, now))
    due_at = now + problem.wait + 1 if problem.wait else due_at
    sources.update(db, source, error=problem.reason, failures=source.failures + 1, due_at=due_at)


def found_news(db: Database, source: SourceRow, now: int) -> None:
    """Check sooner from now on."""
    if not source.fresh:
        interval = schedule.faster(source.interval)
        due_at = min(source.due_at, schedule.next_check(source.schedule, interval, now))
        sources.update(db, source, fresh=True, interval=interval, due_at=due_at)
