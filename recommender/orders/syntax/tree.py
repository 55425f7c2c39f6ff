"""Orders, predicates and similarities as immutable trees. `str(tree)` is an expression that parses back to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, Self, TypeVar

from ....common.errors import BadInput
from .literals import Given, GivenScalar, Position, Scalar, Value, scalar, spell_name, spell_value, value

T = TypeVar("T")


@dataclass(frozen=True)
class Node:
    position = None  # Where `parse` found it. Not a field, so equal trees stay equal however they were spaced.

    def _hold(self, **held: object) -> None:
        vars(self).update(held)

    def at(self, position: Position) -> Self:
        self._hold(position=position)
        return self

    def walk(self) -> Iterator[Node]:
        """This node and all below it, left to right."""
        yield self
        for field in fields(self):
            held = getattr(self, field.name)
            for child in held if isinstance(held, tuple) else (held,):
                if isinstance(child, Node):
                    yield from child.walk()

    def _call(self, *arguments: object) -> str:
        return f"{type(self).__name__}({', '.join(map(str, arguments))})"


class Order(Node):
    """Says of two records which is lower, if either is."""


class Similarity(Node):
    """A number for each record: higher is more similar."""


class Predicate(Node):
    """True, false or unknown of each record. Combine with `&`, `|` and `~`."""

    def __and__(self, other: Predicate) -> And:
        return And((*(self.parts if isinstance(self, And) else (self,)), _expect(Predicate, other)))

    def __or__(self, other: Predicate) -> Or:
        return Or((*(self.parts if isinstance(self, Or) else (self,)), _expect(Predicate, other)))

    def __invert__(self) -> Not:
        return Not(self)

    def __bool__(self) -> bool:
        raise TypeError("combine predicates with &, | and ~, not with and, or, not or a chained comparison")


def _expect(kind: type[T], given: object) -> T:
    if not isinstance(given, kind):
        raise BadInput(f"{given} is not {'an' if kind is Order else 'a'} {kind.__name__.lower()}")
    return given


def _order(given: Order | str) -> Order:
    return BASE(given) if isinstance(given, str) else _expect(Order, given)


@dataclass(frozen=True)
class Compare(Predicate):
    name: str
    op: str
    value: Value

    def __str__(self) -> str:
        return f"{spell_name(self.name)} {self.op} {spell_value(self.value)}"


@dataclass(frozen=True)
class Has(Predicate):
    name: str
    member: Scalar

    def __str__(self) -> str:
        return f"{spell_value(self.member)} in {spell_name(self.name)}"


@dataclass(frozen=True)
class Not(Predicate):
    of: Predicate

    def __str__(self) -> str:
        return f"not {_operand(self.of)}"


@dataclass(frozen=True)
class And(Predicate):
    parts: tuple[Predicate, ...]

    def __str__(self) -> str:
        return " and ".join(map(_operand, self.parts))


@dataclass(frozen=True)
class Or(Predicate):
    parts: tuple[Predicate, ...]

    def __str__(self) -> str:
        return " or ".join(map(_operand, self.parts))


def _operand(predicate: Predicate) -> str:
    return f"({predicate})" if isinstance(predicate, And | Or) else str(predicate)


@dataclass(frozen=True)
class IMPLIES(Predicate):
    """A dependency: met unless `given` holds and `then` does not."""

    given: Predicate
    then: Predicate

    def __str__(self) -> str:
        return self._call(self.given, self.then)


@dataclass(frozen=True, init=False)
class CLOSER(Predicate):
    """More like one thing than another. Each is a record's id or a similarity."""

    to: Similarity
    than: Similarity

    def __init__(self, to: Similarity | Scalar, than: Similarity | Scalar) -> None:
        self._hold(
            to=to if isinstance(to, Similarity) else LIKE(to), than=than if isinstance(than, Similarity) else LIKE(than)
        )

    def __str__(self) -> str:
        return self._call(*(spell_value(side.id) if isinstance(side, LIKE) else side for side in (self.to, self.than)))


@dataclass(frozen=True)
class LIKE(Similarity):
    """Similarity to the record with this id, as the table measures it."""

    id: Scalar

    def __str__(self) -> str:
        return self._call(spell_value(self.id))


Measure = Mapping[Any, float] | Callable[[Any], float] | Given


@dataclass(frozen=True, init=False)
class SIM(Similarity):
    """One attribute's similarity: from a table of values, from a function of the value, or to an ideal value.

    With none of these, the attribute is itself the similarity. A function is the one thing that text cannot spell.
    """

    name: str
    table: tuple[tuple[Scalar, float], ...] | None = None
    function: Callable[[Any], float] | None = None
    ideal: Value | None = None

    def __init__(self, name: str, measure: Measure | None = None) -> None:
        self._hold(name=name)
        if isinstance(measure, Mapping):
            self._hold(table=tuple((scalar(key), scalar(degree)) for key, degree in measure.items()))
        elif callable(measure):
            self._hold(function=measure)
        elif measure is not None:
            self._hold(ideal=value(measure))

    def arguments(self) -> list[str]:
        name = spell_name(self.name)
        if self.table is not None:
            return [name, "{" + ", ".join(": ".join(map(spell_value, entry)) for entry in self.table) + "}"]
        if self.function is not None:
            return [name, f"<{getattr(self.function, '__name__', 'function').strip('<>')}>"]
        return [name] if self.ideal is None else [name, spell_value(self.ideal)]

    def __str__(self) -> str:
        return self._call(*self.arguments())


@dataclass(frozen=True, init=False)
class WEIGHTED(Similarity):
    """A global similarity: the weighted mean of `(weight, similarity)` terms. A bare similarity weighs 1."""

    weights: tuple[float, ...]
    parts: tuple[Similarity, ...]

    def __init__(self, *terms: Similarity | tuple[float, Similarity]) -> None:
        pairs = [term if isinstance(term, tuple) else (1, term) for term in terms]
        if not pairs or not all(weight > 0 for weight, _ in pairs):
            raise BadInput("WEIGHTED needs one or more similarities, with weights above 0")
        self._hold(weights=value(weight for weight, _ in pairs), parts=tuple(_expect(Similarity, p) for _, p in pairs))

    def __str__(self) -> str:
        terms = zip(self.weights, self.parts, strict=True)
        return self._call(*(part if weight == 1 else f"{spell_value(weight)} * {part}" for weight, part in terms))


@dataclass(frozen=True, init=False)
class BASE(Order):
    """An attribute's own order, or a stated one from low to high. A plain name stands for `BASE(name)`."""

    name: str
    chain: tuple[Scalar, ...]

    def __init__(self, name: str, *chain: GivenScalar) -> None:
        self._hold(name=name, chain=value(chain))

    def __str__(self) -> str:
        name = spell_name(self.name)
        return self._call(name, *map(spell_value, self.chain)) if self.chain else name


@dataclass(frozen=True, init=False)
class FO(Order):
    """Filter-Ordering: records that meet the predicate are above those that do not."""

    predicate: Predicate

    def __init__(self, predicate: Predicate) -> None:
        self._hold(predicate=_expect(Predicate, predicate))

    def __str__(self) -> str:
        return self._call(self.predicate)


@dataclass(frozen=True, init=False)
class SO(Order):
    """Similarity-Ordering: more similar is higher. `SO(name, measure)` is short for `SO(SIM(name, measure))`."""

    similarity: Similarity

    def __init__(self, of: Similarity | str, measure: Measure | None = None) -> None:
        self._hold(similarity=SIM(of, measure) if isinstance(of, str) else _expect(Similarity, of))

    def __str__(self) -> str:
        return self._call(*(self.similarity.arguments() if isinstance(self.similarity, SIM) else [self.similarity]))


@dataclass(frozen=True, init=False)
class IO(Order):
    """Inverse-Ordering. A missing value stays lowest."""

    of: Order

    def __init__(self, of: Order | str) -> None:
        self._hold(of=_order(of))

    def __str__(self) -> str:
        return self._call(self.of)


@dataclass(frozen=True, init=False)
class AO(Order):
    """About-Ordering: nearer to the ideal is higher. Values on opposite sides of it are not compared."""

    base: BASE
    ideal: Value

    def __init__(self, base: BASE | str, ideal: Given) -> None:
        if not isinstance(order := _order(base), BASE):
            raise BadInput("AO takes an attribute or a stated BASE order, then the ideal value")
        self._hold(base=order, ideal=value(ideal))

    def __str__(self) -> str:
        return self._call(self.base, spell_value(self.ideal))


@dataclass(frozen=True)
class PREFER(Order):
    """The record `worse` is below the record `better`, and no other pair is compared."""

    better: Scalar
    worse: Scalar

    def __post_init__(self) -> None:
        if self.better == self.worse:
            raise BadInput("PREFER needs two different records")

    def __str__(self) -> str:
        return self._call(spell_value(self.better), spell_value(self.worse))


@dataclass(frozen=True)
class ANY(Order):
    """No preference: no record is lower than another. It holds an empty place in a list of priorities."""

    def __str__(self) -> str:
        return self._call()


@dataclass(frozen=True, init=False)
class Combination(Order):
    parts: tuple[Order, ...]

    def __init__(self, first: Order | str, *others: Order | str) -> None:
        self._hold(parts=tuple(map(_order, (first, *others))))

    def __str__(self) -> str:
        return self._call(*self.parts)


class NCO(Combination):
    """Non-Contradiction-Ordering: lower if some part says lower and none says higher."""


class LSPO(Combination):
    """Less-Strict-Prioritisation-Ordering: the first part with an opinion decides."""
