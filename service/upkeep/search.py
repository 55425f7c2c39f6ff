"""Moving the pages that an earlier release indexed into the current search index."""

import time

from ...store import search_index
from ..background import Task
from ..context import Context

_PAUSE = 0.005
"""Seconds between batches, in which another writer can take its turn."""


def _run(context: Context) -> None:
    while search_index.refill(context.db):
        time.sleep(_PAUSE)


TASK = Task("Updating the search index", lambda context: search_index.needs_refill(context.db), _run)
