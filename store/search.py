"""Finds the pages that hold a word, a phrase or an author's name."""

from collections.abc import Iterable
from functools import cache, cached_property, partial

from ..common import inflections
from ..common.words import Query, Term
from .database import Database
from .page_filter import visible_to
from .search_index import CAPITALS, LANGUAGE, has_backlog, searchable

RANKED_MATCHES = 2000
"""How many matches are ranked and counted, newest first."""

_TABLES = {
    "search": "search",
    "stemmed_search": "stemmed_search CROSS JOIN search_backlog ON page_id = stemmed_search.rowid",
}
"""Each index, with what to select from. The one that format 5 had answers only for the pages in the backlog."""


class Finder:
    """Turns terms into FTS5 queries for one library. Use it inside `db.read()`, as a refill may end meanwhile."""

    def __init__(self, db: Database, first_id: int = 0) -> None:
        """`holding` and `written_by` pass over the pages before `first_id`."""
        self._db, self._first_id = db, first_id
        self.spellings = cache(self._spellings)

    def holding(self, term: Term) -> str:
        """The ids of all pages that hold a term, joined by commas."""
        found = [self._ids("search", self._inflected(term))]
        if has_backlog(self._db):
            found.append(self._ids("stemmed_search", _quoted(str(term))))
        return ",".join(filter(None, found))

    def written_by(self, name: Term) -> str:
        """The same for the pages that have these words in one author's name."""
        return self._ids("search", _author(name))

    def best(self, query: Query, account: int, limit: int, offset: int) -> list[int]:
        """Pages that the account may see. Matches in a title come first, and words as typed before other forms."""
        found: dict[int, None] = {}
        for index, match in self._narrowest(query) + self._widest(query):
            newest = _newest(index, account, f"id, kind, bm25({index}, 5, 1, 3, 0) AS relevance")
            sql = f"SELECT id FROM ({newest}) ORDER BY kind = 'listing', relevance, id LIMIT {offset + limit}"
            found |= dict.fromkeys(self._db.column(sql, visible_to(account).parameters | {"match": match}))
            if len(found) >= offset + limit:
                break
        return list(found)[offset : offset + limit]

    def count(self, query: Query, account: int) -> int:
        """How many pages match. Above `RANKED_MATCHES` it is only a lower bound."""
        parameters = visible_to(account).parameters
        return sum(
            self._db.value(f"SELECT count(*) FROM ({_newest(index, account, '1')})", parameters | {"match": match})
            for index, match in self._widest(query)
        )

    def _narrowest(self, query: Query) -> list[tuple[str, str]]:
        if not query.terms:
            return []
        typed = [_with_capitals(term, _any_of(term.spellings())) for term in query.terms]
        in_title = [
            [f"{{title tags}} : {one}" for one in terms] for terms in (typed, map(self._inflected, query.terms))
        ]
        return [("search", _all_of([*terms, *map(_author, query.authors)])) for terms in (*in_title, typed)]

    def _widest(self, query: Query) -> list[tuple[str, str]]:
        """Each index, with what finds all of its matches. Pages in the backlog have no authors yet."""
        parts = [*map(self._inflected, query.terms), *map(_author, query.authors)]
        matches = [("search", _all_of(parts))] if parts else []
        if parts and not query.authors and has_backlog(self._db):
            matches.append(("stemmed_search", _all_of(_quoted(str(term)) for term in query.terms)))
        return matches

    def _spellings(self, term: Term) -> dict[str | None, set[str]]:
        """A term's forms: under None those that count on any page, then those for pages in each other language."""
        anywhere = term.spellings(self._forms)
        others = {code: term.spellings(partial(inflections.forms_in, code)) - anywhere for code in self._languages}
        return {None: anywhere} | {code: forms for code, forms in others.items() if forms}

    def _forms(self, word: str) -> set[str]:
        if not "가" <= word[-1] <= "힣":
            return inflections.english_forms(word)
        longer = self._db.column("SELECT term FROM search_words WHERE term > ?1 AND term < ?1 || char(0xffff)", [word])
        return {word, *(form for form in longer if inflections.KOREAN_PARTICLES.fullmatch(form, len(word)))}

    @cached_property
    def _languages(self) -> list[str]:
        sql = "SELECT 1 FROM search WHERE search MATCH ? AND rowid >= ? LIMIT 1"
        return [
            code for code in inflections.LANGUAGES if self._db.value(sql, [_quoted(LANGUAGE + code), self._first_id])
        ]

    def _inflected(self, term: Term) -> str:
        choices = [
            _all_of([_quoted(LANGUAGE + code), _any_of(forms)]) if code else _any_of(forms)
            for code, forms in self.spellings(term).items()
        ]
        return _with_capitals(term, f"({' OR '.join(choices)})")

    def _ids(self, index: str, match: str) -> str:
        sql = f"SELECT group_concat({index}.rowid) FROM {_TABLES[index]} WHERE {index} MATCH ? AND {index}.rowid >= ?"
        return self._db.value(sql, [match, self._first_id]) or ""


def _newest(index: str, account: int, columns: str) -> str:
    return f"""SELECT {columns} FROM {_TABLES[index]} CROSS JOIN pages ON id = {index}.rowid
               WHERE {index} MATCH :match AND {visible_to(account).sql} AND kind NOT IN ('blocked', 'shell')
               ORDER BY {index}.rowid DESC LIMIT {RANKED_MATCHES + 1}"""


def _quoted(words: str) -> str:
    """An FTS5 phrase. A term's words hold no quotes, so nothing in it is syntax."""
    return f'"{searchable(words)}"'


def _any_of(phrases: Iterable[str]) -> str:
    return f"({' OR '.join(map(_quoted, sorted(phrases)))})"


def _all_of(matches: Iterable[str]) -> str:
    return f"({' AND '.join(matches)})"


def _with_capitals(term: Term, match: str) -> str:
    return _all_of([match, *(_any_of([CAPITALS + word, ".".join(word)]) for word in term.acronyms)])


def _author(name: Term) -> str:
    return f"authors : {_quoted(str(name))}"
