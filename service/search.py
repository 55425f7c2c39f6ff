"""Full-text search, with a count and the passages that matched."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated

from ..common.errors import TooLarge
from ..common.passages import Passage, passage, pattern_for
from ..common.records import Page
from ..common.shapes import Json, Shaped
from ..common.words import Query
from ..store import page_queries
from ..store.page_filter import visible_to
from ..store.search import RANKED_MATCHES, Finder
from .context import Context, check_window

MAX_QUERY_LENGTH = 500


@dataclass(frozen=True, slots=True)
class Hit(Shaped):
    """A page that a search found."""

    page: Annotated[Page, Json(inline=True)]
    passage: Annotated[Passage | None, Json("Null when only its title or authors match.")]


@dataclass(frozen=True, slots=True)
class Hits(Shaped):
    """Some of the pages that a search found, best first."""

    items: list[Hit]
    total: Annotated[int, Json(f"How many pages match, counted up to {RANKED_MATCHES:,}.")]
    more_than_total: Annotated[bool, Json("Whether more match than were counted.")]

    def count_in_words(self) -> str:
        count = f"{self.total:,} page{'' if self.total == 1 else 's'}"
        return f"More than {count}" if self.more_than_total else count


def _query(text: str, limit: int, offset: int) -> Query:
    check_window(limit, offset)
    if len(text) > MAX_QUERY_LENGTH:
        raise TooLarge(f"A search may have at most {MAX_QUERY_LENGTH} characters")
    return Query.parse(text)


def pages(context: Context, text: str, limit: int, offset: int) -> list[Page]:
    query, db = _query(text, limit, offset), context.db
    with db.read():
        return list(page_queries.by_id(db, Finder(db).best(query, context.account, limit, offset)).values())


def hits(context: Context, text: str, limit: int, offset: int, among: Iterable[int] | None = None) -> Hits:
    """With `among`, the items are those pages, and only the count comes from the index."""
    query, db = _query(text, limit, offset), context.db
    with db.read():
        finder = Finder(db)
        if among is None:
            ids = finder.best(query, context.account, limit, offset)
        else:
            ids = page_queries.matching(db, visible_to(context.account), among)
        found = page_queries.by_id(db, ids, text=True).values()
        total = finder.count(query, context.account)
        spellings = {form for term in query.terms for forms in finder.spellings(term).values() for form in forms}
    pattern = pattern_for(spellings, [word for term in query.terms for word in term.acronyms]) if spellings else None
    items = [Hit(replace(page, text=None), pattern and passage(page.text or "", pattern)) for page in found]
    return Hits(items, min(total, RANKED_MATCHES), total > RANKED_MATCHES)
