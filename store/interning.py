"""A lasting number for each stem, site and language. 0 stands for none."""

import json
from collections.abc import Collection

from .database import Database


def numbers_of(db: Database, names: Collection[str]) -> dict[str, int]:
    """The numbers of those names that have one."""
    sql = "SELECT name, names.id FROM json_each(?) CROSS JOIN names ON name = value"
    return dict(db.rows(sql, [json.dumps(list(names))]))


def intern(db: Database, names: set[str]) -> dict[str, int]:
    """The number of each name, new if need be. Call inside `db.write()`."""
    numbers = numbers_of(db, names) | {"": 0}
    for name in sorted(names - numbers.keys()):
        numbers[name] = db.execute("INSERT INTO names (name) VALUES (?)", [name]).lastrowid or 0
    return numbers


def names_of(db: Database, numbers: list[int]) -> dict[int, str]:
    return dict(
        db.rows("SELECT names.id, name FROM json_each(?) CROSS JOIN names ON names.id = value", [json.dumps(numbers)])
    )
