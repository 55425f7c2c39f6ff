"""Makes private the sources whose addresses carry a key, and the pages left by removed ones."""

from ....common.private_addresses import has_secret_parameter, looks_private
from ...database import Database


def run(db: Database) -> None:
    private = [[source] for source, url in db.rows("SELECT id, url FROM sources") if looks_private(url)]
    db.execute_many("UPDATE sources SET private = 1 WHERE id = ?", private)
    orphans = db.rows("SELECT id, url FROM pages WHERE source_id IS NULL AND holder = 0 AND instr(url, '?')")
    keyed = [[page] for page, url in orphans if has_secret_parameter(url)]
    db.execute_many("UPDATE pages SET owner_only = 1 WHERE id = ?", keyed)
