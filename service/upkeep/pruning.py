"""Pruning once a day, where the owner has chosen an age."""

import logging

from ...common.dates import DAY
from ...store import pruning
from ..background import Task
from ..context import Context
from ..sources import Sources

log = logging.getLogger(__name__)


def _is_due(context: Context) -> bool:
    days, pruned_at = pruning.schedule(context.db)
    return days is not None and abs(context.now() - (pruned_at or 0)) >= DAY


def _run(context: Context) -> None:
    days, _ = pruning.schedule(context.db)
    if days is not None:
        log.info("Pruned %d pages older than %d days", Sources(context).prune(days), days)
        with context.db.write():
            pruning.note_run(context.db, context.now())


TASK = Task("Pruning", _is_due, _run)
