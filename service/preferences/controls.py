"""Plain controls for an order: wishes about length, age, sites, language and words, to an expression and back."""

import re
from collections.abc import Callable, Mapping
from operator import itemgetter
from typing import NamedTuple

from ...common.addresses import site_named
from ...common.errors import BadInput, TooLarge
from ...recommender.orders import AO, FO, IO, LSPO, NCO, SO, And, Compare, Has, Or, Order, Predicate, attr, parse
from ...recommender.preferences.wording import LANGUAGES

MAX_TERMS = 20

PRIORITIES = {1: "Matters most", 2: "Matters", 3: "Nice to have"}
USUAL_PRIORITY = 2

_SPANS = {"day": 1, "week": 7, "month": 30, "year": 365}

CHOICES: dict[str, dict[str, Order]] = {
    "length": {
        **{f"{most} minutes or less": FO(attr("minutes") <= most) for most in (2, 5, 10, 20)},
        **{f"{least} minutes or more": FO(attr("minutes") >= least) for least in (5, 10, 20)},
        **{f"About {ideal} minutes": AO("minutes", ideal) for ideal in (5, 10, 20)},
        "The shorter the better": IO("minutes"),
    },
    "age": {
        **{f"From the past {span}": FO(attr("age") <= days) for span, days in _SPANS.items()},
        "Older than a year": FO(attr("age") > _SPANS["year"]),
        "The newer the better": IO("age"),
    },
    "language": {name: FO(attr("language") == code) for code, name in sorted(LANGUAGES.items(), key=itemgetter(1))},
}
"""The wishes that are picked from a list."""

_TYPED: dict[str, Callable[[list[str]], Order]] = {
    "sites": lambda terms: FO(attr("site").one_of(map(site_named, terms))),
    "not_sites": lambda terms: FO(~attr("site").one_of(map(site_named, terms))),
    "words": lambda terms: FO(_one_or(Or, [attr("keywords").has(term) for term in terms])),
    "not_words": lambda terms: FO(_one_or(And, [~attr("keywords").has(term) for term in terms])),
}

KINDS = (*CHOICES, *_TYPED)
_SCORE = SO("score")


class Wish(NamedTuple):
    """One control: what was picked or typed, and how much it matters."""

    value: str = ""
    priority: int = USUAL_PRIORITY


def expression_of(wishes: Mapping[str, Wish]) -> str:
    """The wishes by priority, those of equal priority side by side, then the score. Empty when nothing is wished."""
    levels: dict[int, list[Order]] = {priority: [] for priority in PRIORITIES}
    for kind, wish in wishes.items():
        if wish.priority not in levels:
            raise BadInput(f"A wish's priority is 1, 2 or 3, not {wish.priority}")
        if order := _order(kind, wish.value):
            levels[wish.priority].append(order)
    parts = [NCO(*level) if len(level) > 1 else level[0] for level in levels.values() if level]
    return str(LSPO(*parts, _SCORE)) if parts else ""


def wishes_in(expression: str) -> dict[str, Wish] | None:
    """The controls that give this expression, or None if it says something that they cannot."""
    if not expression.strip():
        return {}
    order = parse(expression)
    levels = list(order.parts) if isinstance(order, LSPO) else [order]
    if levels[-1] == _SCORE:
        levels.pop()
    if len(levels) > len(PRIORITIES):
        return None
    wishes: dict[str, Wish] = {}
    for priority, level in enumerate(levels, USUAL_PRIORITY if len(levels) == 1 else 1):
        for part in level.parts if isinstance(level, NCO) else [level]:
            kind, value = _control_for(part) or ("", "")
            if not kind or kind in wishes:
                return None
            wishes[kind] = Wish(value, priority)
    return wishes


def _order(kind: str, value: str) -> Order | None:
    terms = list(dict.fromkeys(re.findall(r"[^\s,;，、]+", value)))
    if not terms:
        return None
    if kind in CHOICES:
        if value not in CHOICES[kind]:
            raise BadInput(f"{value[:80]!r} is not one of the choices for {kind}")
        return CHOICES[kind][value]
    if len(terms) > MAX_TERMS:
        raise TooLarge(f"A wish may name at most {MAX_TERMS} words or sites")
    return _TYPED[kind](terms)


def _one_or(join: type[And | Or], parts: list[Predicate]) -> Predicate:
    return join(tuple(parts)) if len(parts) > 1 else parts[0]


def _control_for(order: Order) -> tuple[str, str] | None:
    """Found by trying each control, so the two directions cannot drift apart."""
    terms = []
    for node in order.walk():
        if isinstance(node, Has):
            terms.append(node.member)
        elif isinstance(node, Compare) and isinstance(node.value, tuple):
            terms.extend(node.value)
    typed = ", ".join(map(str, terms))
    for kind in KINDS:
        for value in CHOICES.get(kind, [typed]):
            try:
                if _order(kind, value) == order:
                    return kind, value
            except BadInput:
                continue
    return None
