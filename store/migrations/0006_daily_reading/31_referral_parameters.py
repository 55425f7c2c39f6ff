"""Keys no longer hold parameters such as `source=rss`. A stored page gains its shorter key, unless another has it."""

from contextlib import suppress

from ....common.addresses import key_of
from ....common.errors import BadInput
from ...database import Database


def run(db: Database) -> None:
    db.execute_many(
        "INSERT INTO addresses SELECT ?1, holder, page_id FROM addresses WHERE key = ?2"
        " AND NOT EXISTS (SELECT 1 FROM addresses WHERE key = ?1)",
        _shortened(db.rows("SELECT DISTINCT key, key FROM addresses WHERE instr(key, '?')")),
    )
    visits = db.rows("SELECT key, id FROM visits WHERE instr(key, '?') AND role IN ('entry', 'page', 'bookmark')")
    db.execute_many("UPDATE OR IGNORE visits SET key = ? WHERE id = ?", _shortened(visits))


def _shortened(rows: list[tuple[str, object]]) -> list[tuple[str, object]]:
    """The rows whose key has changed, with the new one."""
    changed = []
    for key, row in rows:
        with suppress(BadInput):
            if (shorter := key_of(f"http://{key}", fragment=True)) != key:
                changed.append((shorter, row))
    return changed
