"""Recomputing the features that an earlier release stored."""

import logging

from ...store import features
from ..background import Task
from ..context import Context

BATCH = 100

log = logging.getLogger(__name__)


def _run(context: Context) -> None:
    from ...content.text import extract_all

    db = context.db
    log.info("Bringing %d pages up to date", features.outdated_count(db))
    while batch := features.outdated(db, BATCH):
        fresh = extract_all([(page.title, page.text, page.language) for page in batch])
        with db.write(durable=False):
            features.replace(db, zip(batch, fresh, strict=True))
    context.index_new_pages()


TASK = Task("Bringing pages up to date", lambda context: bool(features.outdated(context.db, 1)), _run)
