"""The server's scheduled crawl."""

from ...common.processes import LOW_PRIORITY
from ...store import lock
from ..background import Task
from ..context import Context
from .crawling import crawl, sources_with_work


def _is_due(context: Context) -> bool:
    return not lock.is_held(context.db.path) and bool(sources_with_work(context.db, context.now()))


def _crawl(context: Context) -> None:
    crawl(context, False, None, None, LOW_PRIORITY)


CRAWL = Task("The crawl", _is_due, _crawl)
