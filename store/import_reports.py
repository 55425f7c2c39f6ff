"""The reports of each account's latest uploads, so that a report's page can be reloaded."""

import json
from typing import Any

from .database import Database

MOST_REPORTS = 20


def add(db: Database, account: int, summary: list[Any]) -> int:
    """Call inside `db.write()`."""
    added = db.execute("INSERT INTO import_reports (account_id, summary) VALUES (?, ?)", [account, json.dumps(summary)])
    db.execute(
        """DELETE FROM import_reports WHERE id IN (
               SELECT id FROM import_reports WHERE account_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)""",
        [account, MOST_REPORTS],
    )
    return added.lastrowid or 0


def get(db: Database, account: int, number: int) -> list[Any] | None:
    sql = "SELECT summary FROM import_reports WHERE id = ? AND account_id = ?"
    return json.loads(db.value(sql, [min(number, 2**63 - 1), account]) or "null")
