"""Freeing the room taken by imports that were killed."""

from ...store import imports
from ..background import Task
from ..context import Context


def _run(context: Context) -> None:
    from ..imports import Imports

    Imports(context).tidy()


TASK = Task("Clearing unfinished imports", lambda context: bool(imports.abandoned(context.store)), _run, in_child=False)
