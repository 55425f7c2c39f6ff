"""Upkeep: the slow work that keeps a library up to date while it stays usable."""

import logging

from ...common.errors import LikelierError
from .. import encoder
from ..background import Background, Task
from ..context import Context
from . import digests, features, imports, pruning, search

TASKS: list[Task] = [imports.TASK, pruning.TASK, search.TASK, features.TASK, encoder.TASK]
"""What a server does whenever it is due, and `likelier crawl` after its crawl."""

SERVER_TASKS: list[Task] = [digests.TASK]
"""What only a server does."""

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, context: Context) -> None:
        self._context = context

    def run(self) -> None:
        """Do all that is due, in this thread. It may be stopped at any moment, and goes on from there the next time."""
        self._context.require_owner("start upkeep")
        for task in TASKS:
            try:
                if task.is_due(self._context):
                    task.run(self._context)
            except LikelierError as error:
                log.warning("%s stopped: %s", task.name, error)

    def start(self) -> Background:
        """Do whatever comes due, at low priority, until `stop()` is called on what this returns."""
        self._context.require_owner("start upkeep")
        return Background(self._context, [*SERVER_TASKS, *TASKS])
