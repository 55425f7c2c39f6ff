"""The expression language, by recursive descent. Text is parsed, never evaluated."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from ....common.errors import BadInput, TooLarge
from . import tree
from .literals import Scalar, Value, mistake, nearest
from .tokens import Lexeme, tokens

MAX_LENGTH = 10_000
MAX_DEPTH = 32

T = TypeVar("T")
N = TypeVar("N", bound=tree.Node)

_ORDERS = ("FO", "SO", "IO", "AO", "NCO", "LSPO", "BASE", "PREFER", "ANY")
_SIMILARITIES = ("LIKE", "SIM", "WEIGHTED")
_PREDICATES = ("IMPLIES", "CLOSER")
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def parse(text: str) -> tree.Order:
    """The order that `text` spells. A mistake raises `BadInput`, with its place."""
    if len(text) > MAX_LENGTH:
        raise TooLarge(f"the expression has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    parser = _Parser(text)
    order = parser.order()
    parser.expect("end", "the end of the expression; NCO(a, b) and LSPO(a, b) combine orders")
    return order


class _Parser:
    def __init__(self, text: str) -> None:
        self.ahead = list(tokens(text))[::-1]
        self.depth = 0

    @property
    def next(self) -> Lexeme:
        return self.ahead[-1]

    def accept(self, kind: str) -> Lexeme | None:
        return self.ahead.pop() if self.next.kind == kind else None

    def expect(self, kind: str, wanted: str = "") -> Lexeme:
        if lexeme := self.accept(kind):
            return lexeme
        raise mistake(f"expected {wanted or repr(kind)}", self.next.position)

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise mistake(f"the expression is nested more than {MAX_DEPTH} deep", self.next.position, TooLarge)
        yield
        self.depth -= 1

    def several(self, item: Callable[[], T], separator: str = ",") -> list[T]:
        items = [item()]
        while self.accept(separator):
            items.append(item())
        return items

    def after_comma(self, item: Callable[[], T]) -> T:
        self.expect(",", "',' and another argument")
        return item()

    def call(self, allowed: tuple[str, ...], kind: type[N]) -> N:
        lexeme = self.expect("call", f"one of {', '.join(allowed)}")
        name = str(lexeme.value).upper()
        if name not in allowed:
            raise mistake(_misplaced(name, allowed), lexeme.position)
        with self.nested():
            self.expect("(")
            arguments = self.arguments(name)
            self.expect(")", "',' or ')'" if name in ("NCO", "LSPO", "BASE", "WEIGHTED") else "')'")
        try:
            node = getattr(tree, name)(*arguments)
        except BadInput as error:
            raise mistake(str(error), lexeme.position) from None
        assert isinstance(node, kind)
        return node.at(lexeme.position)

    def arguments(self, name: str) -> list[object]:
        match name:
            case "ANY":
                return []
            case "FO":
                return [self.predicate()]
            case "SO":
                return [self.similarity() if self.next.kind == "call" else self.local_similarity()]
            case "IO":
                return [self.order()]
            case "AO":
                return [self.order(), self.after_comma(self.value)]
            case "BASE":
                return [self.name(), *(self.several(self.scalar) if self.accept(",") else [])]
            case "PREFER":
                return [self.scalar(), self.after_comma(self.scalar)]
            case "IMPLIES":
                return [self.predicate(), self.after_comma(self.predicate)]
            case "CLOSER":
                return [self.likeness(), self.after_comma(self.likeness)]
            case "LIKE":
                return [self.scalar()]
            case "SIM":
                return [self.name(), self.measure()]
            case "WEIGHTED":
                return list(self.several(self.weighted))
            case _:
                return list(self.several(self.order))

    def order(self) -> tree.Order:
        start = self.next
        if start.kind == "call":
            return self.call(_ORDERS, tree.Order)
        if start.kind in ("name", "value") and self.ahead[-2].kind in (*_MIRRORED, "in", "not"):
            raise mistake("a condition is not an order: put it in FO(...)", start.position)
        return tree.BASE(self.name("an order, such as price, IO(price) or FO(price < 900)")).at(start.position)

    def similarity(self) -> tree.Similarity:
        return self.call(_SIMILARITIES, tree.Similarity)

    def local_similarity(self) -> tree.SIM:
        position = self.next.position
        return tree.SIM(self.name(), self.measure()).at(position)

    def measure(self) -> tree.Measure | None:
        if not self.accept(","):
            return None
        if not self.accept("{"):
            return self.value()
        table = {} if self.next.kind == "}" else dict(self.several(self.entry))
        self.expect("}", "',' or '}'")
        return table

    def entry(self) -> tuple[Scalar, float]:
        key = self.scalar()
        self.expect(":")
        return key, self.number()

    def weighted(self) -> tuple[float, tree.Similarity]:
        if self.next.kind != "value":
            return 1, self.similarity()
        weight = self.number()
        self.expect("*")
        return weight, self.similarity()

    def likeness(self) -> tree.Similarity:
        position = self.next.position
        return self.similarity() if self.next.kind == "call" else tree.LIKE(self.scalar()).at(position)

    def predicate(self) -> tree.Predicate:
        parts = self.several(self.conjunction, "or")
        return parts[0] if len(parts) == 1 else tree.Or(tuple(parts))

    def conjunction(self) -> tree.Predicate:
        parts = self.several(self.condition, "and")
        return parts[0] if len(parts) == 1 else tree.And(tuple(parts))

    def condition(self) -> tree.Predicate:
        if self.next.kind == "call":
            return self.call(_PREDICATES, tree.Predicate)
        if self.accept("not"):
            with self.nested():
                return tree.Not(self.condition())
        if self.accept("("):
            with self.nested():
                inner = self.predicate()
            self.expect(")")
            return inner
        return self.value_first() if self.next.kind == "value" else self.name_first()

    def name_first(self) -> tree.Predicate:
        """`price < 900` or `season not in ["Jan", "Feb"]`."""
        position, name = self.next.position, self.name("a condition, such as price < 900")
        if self.next.kind in _MIRRORED:
            return tree.Compare(name, self.ahead.pop().kind, self.value()).at(position)
        negated = self.membership()
        choice = tree.Compare(name, "in", self.values()).at(position)
        return ~choice if negated else choice

    def value_first(self) -> tree.Predicate:
        """`"pool" in facilities`, `7 <= days` or `7 <= days <= 12`."""
        value = self.scalar()
        if self.next.kind not in _MIRRORED:
            negated, position = self.membership(), self.next.position
            has = tree.Has(self.name(), value).at(position)
            return ~has if negated else has
        op, position, name = _MIRRORED[self.ahead.pop().kind], self.next.position, self.name()
        first = tree.Compare(name, op, value).at(position)
        if self.next.kind not in _MIRRORED:
            return first
        return first & tree.Compare(name, self.ahead.pop().kind, self.scalar()).at(position)

    def membership(self) -> bool:
        """Reads `in` or `not in`, and says whether it was the second."""
        negated = self.accept("not") is not None
        self.expect("in", "'in'" if negated else "==, !=, <, <=, >, >= or in")
        return negated

    def name(self, wanted: str = "an attribute") -> str:
        name = str(self.expect("name", wanted).value)
        if self.next.kind == "name":
            raise mistake("expected ',' or an operator; a name with spaces goes in `backticks`", self.next.position)
        return name

    def value(self) -> Value:
        return self.values() if self.next.kind == "[" else self.scalar()

    def values(self) -> tuple[Scalar, ...]:
        self.expect("[", 'a list, such as ["a", "b"]')
        items = () if self.next.kind == "]" else tuple(self.several(self.scalar))
        self.expect("]", "',' or ']'")
        return items

    def scalar(self) -> Scalar:
        return self.expect("value", 'a number, or text in "quotes"').value

    def number(self) -> float:
        lexeme = self.expect("value", "a number")
        if isinstance(lexeme.value, str):
            raise mistake("expected a number", lexeme.position)
        return lexeme.value


def _misplaced(name: str, allowed: tuple[str, ...]) -> str:
    if allowed is _ORDERS and name in (*_PREDICATES, *_SIMILARITIES):
        return f"{name} is not an order: put it in {'FO' if name in _PREDICATES else 'SO'}(...)"
    if name in (*_ORDERS, *_PREDICATES, *_SIMILARITIES):
        return f"{name} cannot stand here"
    guess = nearest(name, allowed)
    return f"unknown operator {name}; " + (f"did you mean {guess}?" if guess else f"use {', '.join(allowed)}")
