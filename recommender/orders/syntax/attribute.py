"""Predicates written as Python comparisons."""

from collections.abc import Iterable

from .literals import Given, GivenScalar, scalar, value
from .tree import Compare, Has


class attr:
    """`attr("price") < 900` is the predicate `price < 900`. It is no tree node itself, since its `==` builds one."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __eq__(self, other: Given) -> Compare:  # pyright: ignore[reportIncompatibleMethodOverride]
        return Compare(self.name, "==", value(other))

    def __ne__(self, other: Given) -> Compare:  # pyright: ignore[reportIncompatibleMethodOverride]
        return Compare(self.name, "!=", value(other))

    def __lt__(self, other: GivenScalar) -> Compare:
        return Compare(self.name, "<", scalar(other))

    def __le__(self, other: GivenScalar) -> Compare:
        return Compare(self.name, "<=", scalar(other))

    def __gt__(self, other: GivenScalar) -> Compare:
        return Compare(self.name, ">", scalar(other))

    def __ge__(self, other: GivenScalar) -> Compare:
        return Compare(self.name, ">=", scalar(other))

    def has(self, member: GivenScalar) -> Has:
        """`member in name`, for an attribute that is a set."""
        return Has(self.name, scalar(member))

    def one_of(self, choices: Iterable[GivenScalar]) -> Compare:
        """`name in [choices]`."""
        return Compare(self.name, "in", value(choices))
