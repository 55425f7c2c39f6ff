"""Notes which crawled pages have no HTML yet, so that they are fetched again when opened or when there is time."""

from ....common.addresses import key_of, parse
from ....common.errors import BadInput
from ...crawl_records import Task
from ...database import Database


def run(db: Database) -> None:
    db.execute(
        f"""UPDATE visits SET task = {Task.IMPROVE}, etag = NULL, modified = NULL, digest = 0
            WHERE role IN ('entry', 'page') AND page_id IS NOT NULL AND standing IS NULL AND problem IS NULL
            AND due_at IS NULL AND NOT skipped"""
    )
    # What a feed says of its entries' authors and enclosures was not kept either.
    db.execute(
        "UPDATE visits SET etag = NULL, modified = NULL, digest = 0 WHERE role IN ('root', 'feed') AND digest NOT NULL"
    )
    for page_id, url in db.rows("SELECT id, url FROM pages WHERE holder > 0 AND kind = 'article'"):
        try:
            db.execute(
                f"""INSERT INTO visits (bookmark, key, url, host, role, depth, rank, task)
                    VALUES (?, ?, ?, ?, 'bookmark', 0, 0, {Task.IMPROVE})""",
                [page_id, key_of(url), url, parse(url).host],
            )
        except BadInput:
            continue
