"""The three kinds of column: numbers (and dates), labels, and sets."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....common.errors import BadInput, TooLarge
from ..syntax.literals import Scalar, Value, spell_value

MAX_SET_CELLS = 100_000_000

_LIST_MARK = re.compile(" ?[,;] ?")

Array = NDArray[Any]
Mask = NDArray[np.bool_]
RowIndices = NDArray[np.intp]


def seconds(moment: date) -> float:
    """Seconds since 1970. A date is its midnight, and a time with no zone is in UTC."""
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def label(value: object) -> str:
    """The text that a value is matched by: 3, 3.0 and "3" are one label."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


@dataclass(frozen=True, eq=False)
class Numbers:
    """Any integer or float array, used as it is. NaN is missing. With `dates`, the values are `seconds`.

    `read` understands a literal that is spelled as the source spells its values, such as "12 kg".
    """

    values: Array
    dates: bool = False
    read: Callable[[str], float | None] = lambda text: None

    @property
    def known(self) -> Mask:
        return self.values == self.values

    def number(self, literal: Value) -> float:
        if isinstance(literal, str):
            with suppress(ValueError):
                if math.isfinite(number := seconds(datetime.fromisoformat(literal)) if self.dates else float(literal)):
                    return int(literal) if literal.isdecimal() and not self.dates and number < 2**63 else number
            if (number := self.read(literal)) is not None:
                return number
        elif not self.dates and not isinstance(literal, tuple):
            return literal
        if not self.known.any():  # A column with no values has no type, and fails every comparison alike.
            return 0
        wanted = 'a date, such as "2025-01-31"' if self.dates else "a number"
        raise BadInput(f"needs {wanted}, not {spell_value(literal)}")

    def equals(self, literal: Value) -> Mask:
        return self.values == self.number(literal)


@dataclass(frozen=True, eq=False)
class Labels:
    """Text, as each row's position in `names`; a negative code is missing.

    `normalise` turns a literal into the spelling that `names` uses. `flaw` says why a column that is mostly numbers
    or dates had to be read as text.
    """

    codes: Array
    names: Sequence[str]
    normalise: Callable[[str], str] = str
    flaw: str = ""

    @classmethod
    def of(cls, texts: Iterable[str | None], normalise: Callable[[str], str] = str, flaw: str = "") -> "Labels":
        names: dict[str, int] = {}
        codes = [-1 if text is None else names.setdefault(normalise(text), len(names)) for text in texts]
        return cls(np.array(codes, np.int32), list(names), normalise, flaw)

    @property
    def known(self) -> Mask:
        return self.codes >= 0

    def equals(self, literal: Value) -> Mask:
        if isinstance(literal, tuple):
            raise BadInput("holds one value a row: use `in` to compare it with a list")
        name = self.normalise(label(literal))
        try:
            return self.codes == self.names.index(name)
        except ValueError:
            return np.zeros(len(self.codes), bool)

    def has(self, member: Scalar) -> Mask:
        """The rows that are the member, or list it as people do: "pool, bar"."""
        name = self.normalise(label(member))
        listing = [code for code, text in enumerate(self.names) if name in text and name in _LIST_MARK.split(text)]
        return self.equals(member) | np.isin(self.codes, listing)


@dataclass(frozen=True, eq=False)
class Sets:
    """One row of distinct, non-negative member codes for each record, filled up with `pad`.

    `codes_of` gives the codes that a literal stands for (two words may be two codes), with a negative code for a
    member that no row has. `missing` marks the rows whose set is unknown, which is not the same as empty.
    """

    codes: Array
    codes_of: Callable[[str], Sequence[int]]
    pad: int = -1
    missing: Mask | None = None
    names: Sequence[str] = ()  # Only a similarity function needs them.

    @classmethod
    def of(cls, sets: Sequence[Iterable[str] | None], members: Callable[[str], Iterable[str]]) -> "Sets":
        """`members` reads a literal as the members that it names."""
        names: dict[str, int] = {}
        coded = [sorted({names.setdefault(name, len(names)) for name in held or ()}) for held in sets]
        sizes = np.array([len(row) for row in coded], np.intp)
        width = int(sizes.max(initial=1))
        if len(coded) * width > MAX_SET_CELLS:
            raise TooLarge(f"{len(coded):,} sets of up to {width:,} members are over the limit of {MAX_SET_CELLS:,}")
        codes = np.full((len(coded), width), -1, np.int32)
        codes[np.arange(codes.shape[1]) < sizes[:, None]] = [code for row in coded for code in row]
        missing = np.array([held is None for held in sets], bool)
        return cls(codes, lambda text: [names.get(name, -1) for name in members(text)], -1, missing, list(names))

    @property
    def known(self) -> Mask:
        return np.ones(len(self.codes), bool) if self.missing is None else ~self.missing

    @cached_property
    def sizes(self) -> Array:
        return np.count_nonzero(self.codes != self.pad, axis=1)

    @cached_property
    def filled(self) -> Array:
        """The codes, filled up with -1."""
        return np.where(self.codes == self.pad, np.int32(-1), self.codes.astype(np.int32, copy=False))

    def _members(self, literal: Value) -> tuple[list[int], int]:
        """The literal's codes that a row may hold, and how many members it has in all."""
        items = literal if isinstance(literal, tuple) else (literal,)
        codes = [code for item in dict.fromkeys(items) for code in self.codes_of(label(item))]
        present = {code for code in codes if code >= 0}
        return list(present - {self.pad}), len(present) + sum(code < 0 for code in codes)

    def overlap(self, literal: Value) -> tuple[Array, int]:
        """How many of the literal's members each row holds, and how many members the literal has."""
        members, size = self._members(literal)
        held = np.flatnonzero(self.codes == members[0] if len(members) == 1 else np.isin(self.codes, members))
        return np.bincount(held // self.codes.shape[1], minlength=len(self.codes)), size

    def has(self, member: Scalar) -> Mask:
        shared, size = self.overlap(member)
        return shared == max(size, 1)

    def equals(self, literal: Value) -> Mask:
        members, size = self._members(literal)
        equal = (self.sizes == size) & self.known
        equal[equal] = np.isin(self.codes[equal], members).sum(axis=1) == size
        return equal


Column = Numbers | Labels | Sets
