"""Mailing the digests that are due."""

import logging

from ...common.errors import LikelierError, StoreError
from ...store import digests
from ..background import Task
from ..context import Context
from ..profiles import Profiles

log = logging.getLogger(__name__)


def _is_due(context: Context) -> bool:
    return bool(digests.due(context.db, context.now()))


def _run(context: Context) -> None:
    """One profile's failure holds up no other's. Its digest records when to try again."""
    from ..digest import Digest

    for account, name in digests.due(context.db, context.now()):
        theirs = Context(context.shared, account)
        try:
            Digest(theirs, Profiles(theirs).get(name)).send_if_due()
        except StoreError:
            raise
        except LikelierError as error:
            log.warning("A digest was not sent: %s", error)


TASK = Task("Mailing digests", _is_due, _run, in_child=False)
