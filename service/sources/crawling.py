"""Running a crawl, or waiting for the process that is running one."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing

from ...crawler import options
from ...crawler.schedule import HOUR
from ...crawler.urls import safety
from ...store import frontier, lock, rechecks, sources
from ...store.database import Database
from ..context import Context
from ..source_records import Progress, Summary

INDEX_EVERY = 5000
"""A long crawl writes index files after so many pages, so that a list never has many to catch up with."""

_WAIT_SECONDS = 0.1

OnProgress = Callable[[Progress], None] | None


def sources_with_work(db: Database, now: int) -> set[int | None]:
    """The ids of the sources that have something to fetch now, and None if a bookmark has."""
    with db.read():
        due = [source.id for source in sources.due(db, now)]
        bookmarks = [None] * len(frontier.unqueued_bookmarks(db, 1))
        return {*due, *bookmarks, *frontier.ready_counts(db), *frontier.sources_due_to_retry(db, now)}


def progress(db: Database, now: int) -> Progress:
    running = lock.is_held(db.path)
    with db.read():
        waiting = len(sources.due(db, now)) + frontier.unqueued_bookmark_count(db)
        for source_id, count in frontier.ready_counts(db).items():
            source = sources.get(db, source_id or 0)
            waiting += min(count, max(options.page_limit(source) - source.spent, 1)) if source else count
        return Progress(running, frontier.done_count(db) if running else 0, waiting)


def crawl(
    context: Context, everything: bool, cluster: str | None, on_progress: OnProgress, niceness: int = 0
) -> Summary:
    db = context.db
    if everything:
        with db.write():
            sources.force_all(db, context.now() - HOUR)
            rechecks.waiting_bookmarks(db, context.now())
    asked = sources_with_work(db, context.now())
    counts: Counter[str] = Counter()
    while asked & sources_with_work(db, context.now()):
        with lock.crawl_lock(db.path) as ours:
            if ours:
                counts, checked = _run(context, cluster, on_progress, niceness)
                asked |= checked
                break
        if on_progress:
            on_progress(progress(db, context.now()))
        time.sleep(_WAIT_SECONDS)
    return _summary(db, asked, counts)


def _run(
    context: Context, cluster: str | None, on_progress: OnProgress, niceness: int
) -> tuple[Counter[str], set[int]]:
    from ...crawler.engine.coordinator import Crawl
    from ...crawler.engine.runners import Cluster, Local

    indexed = 0

    def index(at_least: int) -> None:
        nonlocal indexed
        if (stored := run.counts["added"] + run.counts["changed"]) - indexed >= at_least:
            context.index_new_pages()
            indexed = stored

    def report() -> None:
        index(INDEX_EVERY)
        if on_progress:
            on_progress(progress(context.db, context.now()))

    with closing(Local(niceness) if cluster is None else Cluster(cluster)) as runner:
        run = Crawl(context.db, runner)
        run.run(report)
    index(1)
    return run.counts, run.checked


def _summary(db: Database, asked: set[int | None], counts: Counter[str]) -> Summary:
    checked = [source for source in sources.all_rows(db) if source.id in asked]
    full = [source for source in checked if source.spent >= options.page_limit(source)]
    return Summary(
        checked=len(checked),
        fetched=counts["fetched"],
        added=counts["added"],
        changed=counts["changed"],
        problems=counts["problems"],
        postponed=sum(count for source, (count, _) in frontier.waiting(db).items() if source in asked),
        errors={safety.masked(source.url): source.error for source in checked if source.error},
        limited=[safety.masked(source.url) for source in full if frontier.any_skipped(db, source.id)],
    )
