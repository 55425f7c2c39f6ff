"""The controls of the Steer page: wishes with priorities, to an expression and back."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from ...common.errors import BadInput
from ...common.words import split_list, split_typed
from ...recommender.orders import ANY, AO, FO, IO, LSPO, NCO, SO, Has, Order, attr, parse
from ...recommender.preferences.wishes import having, lacking
from ...recommender.preferences.wording import LANGUAGES, PAST

PRIORITIES = {1: "Matters most", 2: "Matters", 3: "Nice to have"}
USUAL_PRIORITY = 2

CHOICES: dict[str, dict[str, Order]] = {
    "length": {
        **{f"{most} minutes or less": FO(attr("minutes") <= most) for most in (2, 5, 10, 20)},
        **{f"{least} minutes or more": FO(attr("minutes") >= least) for least in (5, 10, 20)},
        **{f"About {ideal} minutes": AO("minutes", ideal) for ideal in (5, 10, 20)},
        "The shorter the better": IO("minutes"),
    },
    "age": {
        "From the past day": FO(attr("age") <= 1),
        **{f"From the past {span}": FO(attr("age") < days) for span, days in PAST.items()},
        "Older than a year": FO(attr("age") > 365),
        "The newer the better": IO("age"),
    },
    "language": {name: FO(attr("language") == code) for code, name in sorted(LANGUAGES.items(), key=itemgetter(1))},
}
"""The wishes that are picked from a list."""

_TYPED = {
    "words": (having, "word"),
    "not_words": (lacking, "word"),
    "sites": (having, "site"),
    "not_sites": (lacking, "site"),
    "authors": (having, "author"),
    "not_authors": (lacking, "author"),
}

KINDS = (*CHOICES, *_TYPED)

OTHER = "other"
"""With a number after it, the kind of a wish that no control can show. Its value is an expression."""

_SCORE = SO("score")


class Wish(NamedTuple):
    """One control: what was picked or typed, and how much it matters."""

    value: str = ""
    priority: int = USUAL_PRIORITY


Wishes = Mapping[str, Wish]


def expression_of(wishes: Wishes) -> str:
    """The wishes by priority, those of equal priority side by side, then the score. Empty when nothing is wished.

    `ANY()` keeps the place of an unused priority, but for the usual one standing alone.
    """
    levels: dict[int, list[Order]] = {}
    for kind in sorted(wishes, key=lambda kind: KINDS.index(kind) if kind in KINDS else len(KINDS)):
        value, priority = wishes[kind]
        if priority not in PRIORITIES:
            raise BadInput(f"A wish's priority is 1, 2 or 3, not {priority}")
        if order := order_of(kind, value):
            levels.setdefault(priority, []).append(order)
    if not levels:
        return ""
    first = USUAL_PRIORITY if list(levels) == [USUAL_PRIORITY] else 1
    parts = [levels.get(priority, [ANY()]) for priority in range(first, max(*levels, USUAL_PRIORITY) + 1)]
    return str(LSPO(*(NCO(*level) if len(level) > 1 else level[0] for level in parts), _SCORE))


@lru_cache(maxsize=64)
def wishes_in(expression: str) -> Wishes:
    """Every wish of an expression, the one that matters most first."""
    if not expression.strip():
        return {}
    order = parse(expression)
    levels = list(order.parts) if isinstance(order, LSPO) else [order]
    if levels[-1] == _SCORE:
        levels.pop()
    if len(levels) > len(PRIORITIES):
        levels[len(PRIORITIES) - 1 :] = [LSPO(*levels[len(PRIORITIES) - 1 :])]
    wishes: dict[str, Wish] = {}
    for priority, level in enumerate(levels, USUAL_PRIORITY if len(levels) == 1 else 1):
        for part in level.parts if isinstance(level, NCO) else [level]:
            control = _control_for(part)
            if control and control[0] not in wishes:
                wishes[control[0]] = Wish(control[1], priority)
            elif part != ANY():
                wishes[f"{OTHER}{sum(kind not in KINDS for kind in wishes)}"] = Wish(str(part), priority)
    return wishes


def edited(expression: str, wishes: Wishes) -> str:
    """The expression for some wishes: the given one, unchanged, if it has just those."""
    result = expression_of(wishes)
    return expression if result == expression_of(wishes_in(expression)) else result


def without(wishes: Wishes, others: Wishes) -> dict[str, Wish]:
    """The wishes that are not among the others, at any priority."""
    unwanted = {order_of(kind, wish.value) for kind, wish in others.items()}
    return {kind: wish for kind, wish in wishes.items() if order_of(kind, wish.value) not in unwanted}


def order_of(kind: str, value: str) -> Order | None:
    """What one control asks for, if anything."""
    if not value.strip(" ,"):
        return None
    if kind in CHOICES:
        if value not in CHOICES[kind]:
            raise BadInput(f"{value[:80]!r} is not one of the choices for {kind}")
        return CHOICES[kind][value]
    if kind not in _TYPED:
        return parse(value)
    wish, noun = _TYPED[kind]
    return wish(noun, split_list(value, spaces=True) if noun == "word" else split_typed(noun, value))


def _control_for(order: Order) -> tuple[str, str] | None:
    """Found by trying each control, so the two directions cannot drift apart."""
    items = [str(node.member) for node in order.walk() if isinstance(node, Has)]
    plain = ", ".join(items)
    quoted = ", ".join(f'"{item}"' if split_list(item, spaces=True) != [item] else item for item in items)
    for kind in KINDS:
        for value in CHOICES.get(kind, [plain, quoted]):
            with suppress(BadInput):
                if order_of(kind, value) == order:
                    return kind, value
    return None
