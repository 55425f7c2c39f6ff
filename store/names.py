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


def sites_under(db: Database, site: str) -> list[int]:
    """The numbers of a site and of its subdomains."""
    return db.column(
        "SELECT id FROM names WHERE name = :site OR substr(name, -length(:site) - 1) = '.' || :site", {"site": site}
    )
