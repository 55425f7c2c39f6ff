"""Pages as a table for the order algebra."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...common.addresses import site_named
from ...common.dates import DAY
from ...common.errors import BadInput
from ...store import interning, vectors
from ...store.database import Database
from ..index.snapshot import Snapshot
from ..orders import Labels, Numbers, Sets, Table
from ..orders.syntax.literals import Scalar, Value
from ..orders.tables.columns import label
from ..scoring.scorers import Scoring, likeness
from .matching import pages_matching
from .wording import LANGUAGES

Holding = Callable[[str], np.ndarray]
"""Gives a mask of the pages for which `"member" in attribute` holds."""


@dataclass(frozen=True)
class PageTables:
    """Makes tables of one snapshot. `page_id` finds the page at an address; `stems_of` stems a word in a language."""

    snapshot: Snapshot
    db: Database
    now: float
    page_id: Callable[[str], int]
    stems_of: Callable[[str, str], set[str]]

    def table(self, scoring: Scoring | None, *, alike: bool = False) -> Table:
        """With no scoring, every score is 0. `alike` says that the scores are the likeness to one page."""
        snapshot = self.snapshot

        def like(url: str) -> np.ndarray:
            row = self._row_of(url)
            if row is None:
                return np.zeros(len(snapshot))
            return (scoring if scoring and alike and row in scoring.rows else likeness(snapshot, row)).scores

        columns = {
            "score": lambda: Numbers(scoring.scores if scoring else np.zeros(len(snapshot))),
            "minutes": lambda: Numbers(snapshot.column("minutes")),
            "age": lambda: Numbers(snapshot.scan(lambda block: np.maximum(self.now - block.when, 0) / DAY)),
            "site": lambda: self._labels("site", self._site_number, partial(self._matching, "site")),
            "source": lambda: self._labels("source", self._source_number),
            "language": lambda: self._labels("language", self._language_number),
            "keywords": lambda: _Keywords(snapshot.column("stems"), self._stem_numbers, pad=0, holding=self._holding),
            "text": lambda: self._searched("word"),
            "authors": lambda: self._searched("author"),
        }
        return Table(len(snapshot), columns, find=self._row_of, like=like)

    def _row_of(self, url: str) -> int | None:
        row = int(self.snapshot.rows_of([self.page_id(url)])[0])
        return row if row >= 0 else None

    def _labels(self, field: str, number_of: Callable[[str], int | None], holding: Holding | None = None) -> Labels:
        return _Numbered(self.snapshot.column(field) - 1, (), number_of=number_of, holding=holding)

    def _searched(self, kind: str) -> Labels:
        return _Searched(np.zeros(len(self.snapshot), np.int8), ("",), holding=partial(self._matching, kind))

    def _matching(self, kind: str, value: str) -> np.ndarray:
        return pages_matching(self.db, self.snapshot, ((kind, value),)).copy()

    def _number(self, name: str) -> int | None:
        return interning.numbers_of(self.db, [name]).get(name)

    def _site_number(self, text: str) -> int | None:
        with suppress(BadInput):
            return self._number(site_named(text))
        return None

    def _source_number(self, text: str) -> int | None:
        numbers = {url.rstrip("/"): number for number, url in vectors.source_addresses(self.db).items()}
        return numbers.get(text.rstrip("/"))

    def _language_number(self, text: str) -> int | None:
        code = next((code for code, name in LANGUAGES.items() if name == text.title()), text)
        return self._number(code.lower().replace("_", "-").partition("-")[0])

    def _stem_numbers(self, word: str, language: str = "en") -> tuple[int, ...]:
        return tuple(sorted(self._number(stem) or -1 for stem in self.stems_of(word, language)))

    def _holding(self, word: str) -> np.ndarray:
        """The pages that have a word among their keywords, as it is stemmed in their own language or as it is typed."""
        stems, languages = self.snapshot.column("stems"), self.snapshot.column("language")
        present = self.snapshot.derived(_languages)
        codes = interning.names_of(self.db, present)
        spellings: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for language in present:
            for numbers in {self._stem_numbers(word, codes.get(language, "en")), (self._number(word.lower()) or -1,)}:
                spellings[numbers].append(language)
        held = np.zeros(len(stems), bool)
        for numbers, where in spellings.items():
            if numbers and -1 not in numbers:
                found = np.concatenate([np.flatnonzero(stems == number) for number in numbers]) // stems.shape[1]
                rows, counts = np.unique(found, return_counts=True)
                held[rows[(counts == len(numbers)) & np.isin(languages[rows], where)]] = True
        return held


def _languages(snapshot: Snapshot) -> list[int]:
    return np.flatnonzero(np.bincount(snapshot.column("language"))).tolist()


@dataclass(frozen=True, eq=False, kw_only=True)
class _Numbered(Labels):
    """Labels whose names stay in SQLite. A code is the name's number less one, so that 0, for no name, is missing."""

    number_of: Callable[[str], int | None]
    holding: Holding | None

    def has(self, member: Scalar) -> np.ndarray:
        return self.holding(label(member)) if self.holding else self.equals(member)

    def equals(self, literal: Value) -> np.ndarray:
        number = None if isinstance(literal, tuple) else self.number_of(label(literal))
        return self.codes == number - 1 if number else super().equals(literal)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Searched(Labels):
    """Text that stays in the search index, so it can only be asked what it holds."""

    holding: Holding

    def has(self, member: Scalar) -> np.ndarray:
        return self.holding(label(member))

    def equals(self, literal: Value) -> np.ndarray:
        raise BadInput('can only be searched, as in FO("box office" in text) or FO("Jane Doe" in authors)')


@dataclass(frozen=True, eq=False, kw_only=True)
class _Keywords(Sets):
    holding: Holding

    def has(self, member: Scalar) -> np.ndarray:
        return self.holding(label(member))
