"""Storing a page's features, and replacing those that an earlier release made. Write inside `db.write()`."""

import json
import struct
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..common.features import VERSION, Features
from . import interning, search_index
from .database import Database

compact_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Outdated(NamedTuple):
    id: int
    title: str
    text: str
    language: str | None
    digest: int


def page_columns(features: Features, playing_seconds: int | None) -> dict[str, object]:
    """The part that is kept in `pages`. An episode takes as long as it plays, however short its description."""
    return {
        "language": features.language,
        "minutes": max(1, round(playing_seconds / 60)) if playing_seconds else features.minutes,
        "keywords": compact_json(features.keywords),
        "words": compact_json(features.keyword_words),
    }


def put_vectors(db: Database, pages: Sequence[tuple[int, str, Features]]) -> None:
    """The part that the index reads, from each page's id, site and features."""
    names = {name for _, site, features in pages for name in (site, features.language or "", *features.keywords)}
    numbers = interning.intern(db, names)
    db.execute_many(
        f"INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, {VERSION})",
        [(page_id, numbers[site], *_packed(features, numbers)) for page_id, site, features in pages],
    )


def _packed(features: Features, numbers: dict[str, int]) -> tuple[object, ...]:
    layout = f"<{len(features.keywords)}i"
    return (
        numbers[features.language or ""],
        features.length,
        struct.pack(layout, *map(numbers.__getitem__, features.keywords)),
        struct.pack(layout, *features.keywords.values()),
        features.terms,
        features.counts,
        features.embedding,
        features.sketch,
        "\n".join(features.term_words),
    )


def outdated_count(db: Database) -> int:
    return db.value("SELECT count(*) FROM vectors WHERE version < ?", [VERSION])


def outdated(db: Database, limit: int) -> list[Outdated]:
    """The newest first, as those are the ones that lists show."""
    sql = """SELECT id, title, text, pages.language, digest
             FROM vectors CROSS JOIN pages ON id = vectors.page_id CROSS JOIN texts ON texts.page_id = id
             WHERE version < ? ORDER BY version DESC, vectors.page_id DESC LIMIT ?"""
    return list(map(Outdated._make, db.rows(sql, [VERSION, limit])))


def replace(db: Database, renewed: Iterable[tuple[Outdated, Features]]) -> None:
    """A page that has changed or gone since it was read is left as it is."""
    vectors = []
    for page, features in renewed:
        sql = "SELECT site, json_extract(enclosure, '$[2]') FROM pages WHERE id = ? AND digest = ?"
        if not (stored := db.row(sql, [page.id, page.digest])):
            continue
        site, playing_seconds = stored
        vectors.append((page.id, site, features))
        if language_changed := features.language != page.language:
            search_index.remove(db, page.id)
        db.execute(  # Setting the digest is what tells the index.
            """UPDATE pages SET language = :language, minutes = :minutes, keywords = :keywords, words = :words,
                                digest = digest WHERE id = :id""",
            page_columns(features, playing_seconds) | {"id": page.id},
        )
        if language_changed:
            search_index.add(db, [page.id])
    put_vectors(db, vectors)
