"""What is ordered: named columns, each made only when an expression names it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache

import numpy as np

from ....common.errors import BadInput
from ..syntax.literals import Position, Scalar, loosely, mistake, nearest, spell_name
from .columns import Array, Column, Labels, Numbers, label

SCORE = "score"
_NAMES_LISTED = 12
_LIKENESSES_KEPT = 16


class Table:
    """`size` rows. Each column is given as it is, or as a function that is called at most once.

    `find(id)` gives a record's row, or None for a known record that is not among the rows. `like(id)` gives every
    row's similarity to a record. Both raise for an id that they do not know.
    """

    def __init__(
        self,
        size: int,
        columns: Mapping[str, Column | Callable[[], Column]],
        *,
        find: Callable[[str], int | None] | None = None,
        like: Callable[[str], Array] | None = None,
    ) -> None:
        self.size = size
        self._columns = dict(columns)
        self._find = find
        self._like = like and lru_cache(_LIKENESSES_KEPT)(like)

    @property
    def names(self) -> list[str]:
        return list(self._columns)

    def matches(self, name: str) -> list[str]:
        """The columns that a name can mean: the one spelled so, else those that differ in case or punctuation."""
        if name in self._columns:
            return [name]
        return [other for other in self._columns if loosely(other) == loosely(name)]

    def column(self, name: str, position: Position | None = None) -> Column:
        if not self._columns and not self.size:  # With no records, no attribute is known to be wrong.
            return Numbers(np.empty(0))
        matches = self.matches(name)
        if len(matches) != 1:
            raise mistake(self._unknown(name, matches), position)
        column = self._columns[matches[0]]
        if callable(column):
            column = self._columns[matches[0]] = column()
        return column

    @contextmanager
    def using(self, name: str, position: Position | None) -> Iterator[Column]:
        """A column. An error raised while it is in use gets its name and position added."""
        column = self.column(name, position)
        try:
            with np.errstate(over="ignore", invalid="ignore"):
                yield column
        except BadInput as error:
            raise mistake(f"{spell_name(name)} {error}", position) from None

    def scores(self) -> Array | None:
        """The numbers that order the rows inside a layer, if there is such a column."""
        if len(self.matches(SCORE)) != 1:
            return None
        column = self.column(SCORE)
        if isinstance(column, Labels) and column.flaw:
            raise mistake(f"{SCORE} orders the rows inside a layer, but {column.flaw}", None)
        return column.values if isinstance(column, Numbers) else None

    def find(self, record: Scalar, position: Position | None = None) -> int | None:
        if self._find is None:
            raise mistake("these records have no ids for PREFER to name", position)
        return self._find(label(record))

    def like(self, record: Scalar, position: Position | None = None) -> Array:
        if self._like is None:
            raise mistake("these records have no similarity measure for LIKE or CLOSER to use", position)
        return self._like(label(record))

    def _unknown(self, name: str, matches: list[str]) -> str:
        if matches:
            return f"{spell_name(name)} could be {' or '.join(map(spell_name, matches))}"
        if guess := nearest(name, self._columns):
            return f"unknown attribute {spell_name(name)}; did you mean {spell_name(guess)}?"
        listed = [*map(spell_name, self.names[:_NAMES_LISTED]), "..."][: len(self.names)]
        return f"unknown attribute {spell_name(name)}; the attributes are {', '.join(listed)}"
