"""An order compiled against a table: a tree of arrays that can compare any rows with any others.

Nearly every leaf is a `Key`. Both ways of combining are monotone: raising a row's keys never lowers it against
another row. The pruning in this package rests on that.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..tables.columns import Array, Mask, RowIndices


class Relation(ABC):
    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def leaves(self) -> list[Key | Inclusion]: ...

    @abstractmethod
    def map(self, change: Callable[[Key | Inclusion], Relation]) -> Relation:
        """The same tree with other leaves."""

    @abstractmethod
    def compare(self, others: Any) -> tuple[Mask, Mask]:
        """Two matrices: whether row i of these is lower, and whether it is higher, than row j of the others.

        The others are rows of the same relation.
        """

    @abstractmethod
    def take(self, rows: RowIndices | slice) -> Self: ...

    def keys(self) -> list[Array] | None:
        """The arrays that decide every comparison, unless sets take part."""
        leaves = self.leaves()
        keys = [leaf.values for leaf in leaves if isinstance(leaf, Key)]
        return keys if len(keys) == len(leaves) else None

    def cost(self) -> int:
        """The steps that one comparison takes."""
        return sum(1 if isinstance(leaf, Key) else 4 + leaf.codes.shape[1] for leaf in self.leaves())


class Leaf(Relation):
    def leaves(self) -> list[Key | Inclusion]:
        assert isinstance(self, Key | Inclusion)
        return [self]

    def map(self, change: Callable[[Key | Inclusion], Relation]) -> Relation:
        return change(self.leaves()[0])


@dataclass(eq=False, slots=True)
class Key(Leaf):
    """Higher is better. There is no NaN."""

    values: Array

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: RowIndices | slice) -> Key:
        return Key(self.values[rows])

    def compare(self, others: Key) -> tuple[Mask, Mask]:
        mine = self.values[:, None]
        return mine < others.values, mine > others.values


@dataclass(eq=False, slots=True)
class Inclusion(Leaf):
    """Sets, padded with -1. A set is above its subsets where `grows`, and above its supersets where `shrinks`."""

    codes: Array
    sizes: Array
    grows: Mask
    shrinks: Mask
    inverted: bool

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: RowIndices | slice) -> Inclusion:
        return Inclusion(self.codes[rows], self.sizes[rows], self.grows[rows], self.shrinks[rows], self.inverted)

    def compare(self, others: Inclusion) -> tuple[Mask, Mask]:
        shared, mine = self._shared(others), self.sizes[:, None]
        inside, around = (shared == mine) & (mine < others.sizes), (shared == others.sizes) & (mine > others.sizes)
        lower = inside & others.grows | around & others.shrinks
        higher = around & self.grows[:, None] | inside & self.shrinks[:, None]
        return (higher, lower) if self.inverted else (lower, higher)

    def _shared(self, others: Inclusion) -> Array:
        members, local = np.unique(self.codes, return_inverse=True)
        holders = np.zeros((len(members) + 1, len(self)), np.uint8)
        holders[local.reshape(self.codes.shape), np.arange(len(self))[:, None]] = self.codes >= 0
        lookup = np.full(max(members[-1], others.codes.max()) + 2, len(members), np.int32)
        lookup[members] = np.arange(len(members))
        shared = np.zeros((len(others), len(self)), np.min_scalar_type(self.codes.shape[1]))
        for codes in others.codes.T:
            shared += holders.take(lookup[codes], axis=0)
        return shared.T


@dataclass(eq=False, slots=True)
class Compound(Relation):
    parts: list[Relation]

    def __len__(self) -> int:
        return len(self.parts[0])

    def leaves(self) -> list[Key | Inclusion]:
        return [leaf for part in self.parts for leaf in part.leaves()]

    def map(self, change: Callable[[Key | Inclusion], Relation]) -> Relation:
        return replace(self, parts=[part.map(change) for part in self.parts])

    def take(self, rows: RowIndices | slice) -> Self:
        return type(self)([part.take(rows) for part in self.parts])


class Agreement(Compound):
    """NCO."""

    def compare(self, others: Compound) -> tuple[Mask, Mask]:
        lower, higher = self.parts[0].compare(others.parts[0])
        for mine, theirs in zip(self.parts[1:], others.parts[1:], strict=True):
            down, up = mine.compare(theirs)
            lower |= down
            higher |= up
        return _unless(lower, higher), _unless(higher, lower)


class Priority(Compound):
    """LSPO."""

    def compare(self, others: Compound) -> tuple[Mask, Mask]:
        lower, higher = self.parts[0].compare(others.parts[0])
        for mine, theirs in zip(self.parts[1:], others.parts[1:], strict=True):
            down, up = mine.compare(theirs)
            lower |= _unless(down, higher)
            higher |= _unless(up, lower)
        return lower, higher


def _unless(these: Array, those: Array) -> Array:
    """For matrices of booleans, and for the packed bits that `domination_count` uses."""
    return these > those if these.dtype == bool else these & ~those


def in_priority(parts: list[Relation]) -> Relation:
    return parts[0] if len(parts) == 1 else Priority(parts)


def leading_keys(relation: Relation) -> tuple[list[Array], Relation | None]:
    """Splits off the keys that sort the rows before anything else has a say."""
    if isinstance(relation, Key):
        return [relation.values], None
    if not isinstance(relation, Priority):
        return [], relation
    keys: list[Array] = []
    for position, part in enumerate(relation.parts):
        lead, rest = leading_keys(part)
        keys += lead
        if rest is not None:
            return keys, in_priority([rest, *relation.parts[position + 1 :]])
    return keys, None
