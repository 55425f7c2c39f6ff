"""Entrée-style tweaks: "like this page, but ...". Each is an order, so none can empty the list."""

from collections.abc import Callable

from ...common.dates import DAY
from ...common.errors import BadInput
from ...common.records import Page
from ...common.words import split_typed
from ..orders import ANY, CLOSER, FO, LIKE, LSPO, PREFER, SO, Order, attr
from .wishes import having, lacking

_PLAIN: dict[str, Callable[[Page, float], Order]] = {
    "shorter": lambda page, now: FO(attr("minutes") < page.minutes),
    "longer": lambda page, now: FO(attr("minutes") > page.minutes),
    "newer": lambda page, now: FO(attr("age") < _age(page, now)),
    "elsewhere": lambda page, now: lacking("site", [page.site]),
}
_WITH_A_VALUE: dict[str, Callable[[Page, str], Order]] = {
    "site": lambda page, site: having("site", split_typed("site", site)),
    "author": lambda page, name: having("author", split_typed("author", name)),
    "with": lambda page, word: having("word", split_typed("word", word)),
    "without": lambda page, word: lacking("word", split_typed("word", word)),
    "over": lambda page, other: PREFER(page.url, other),
    "closer": lambda page, other: FO(CLOSER(page.url, other)),
}
BETWEEN_PAGES = ("over", "closer")


def tweaked(order: Order | None, page: Page, how: str, value: str | None, now: float) -> Order | None:
    """The new wish goes first, so it wins where it contradicts an earlier one.

    A tweak ends the order with likeness to its page, in place of any earlier page. A preference between two pages
    leaves the rest of the order as it is.
    """
    earlier = parts_of(order)
    if how in _WITH_A_VALUE:
        if not (value and value.strip()):
            raise BadInput(f"The tweak {how!r} needs a value")
        wishes = [_WITH_A_VALUE[how](page, value.strip())]
    elif how in _PLAIN:
        wishes = [_PLAIN[how](page, now)]
    elif how == "like":
        wishes = []
    else:
        raise BadInput(f"There is no tweak {how[:40]!r}; choose from like, {', '.join([*_PLAIN, *_WITH_A_VALUE])}")
    if value and how not in _WITH_A_VALUE:
        raise BadInput(f"The tweak {how!r} takes no value")
    if how not in BETWEEN_PAGES:
        earlier = [*(part for part in earlier if not _is_likeness(part)), SO(LIKE(page.url))]
    return joined([*wishes, *(part for part in earlier if part not in wishes)])


def undone(order: Order) -> Order | None:
    return joined(parts_of(order)[1:])


def anchors(order: Order) -> list[str]:
    """The pages that an order asks for more like. They are not their own answer."""
    return [
        str(part.similarity.id) for part in order.walk() if isinstance(part, SO) and isinstance(part.similarity, LIKE)
    ]


def pages_named(order: Order) -> list[str]:
    likes = [node.id for node in order.walk() if isinstance(node, LIKE)]
    pairs = [page for node in order.walk() if isinstance(node, PREFER) for page in (node.better, node.worse)]
    return [str(page) for page in (*likes, *pairs)]


def _is_likeness(part: Order) -> bool:
    return isinstance(part, SO) and isinstance(part.similarity, LIKE)


def parts_of(order: Order | None) -> list[Order]:
    """An order's steps, the one that matters most first."""
    if isinstance(order, LSPO):
        return [step for part in order.parts for step in parts_of(part)]
    return [] if order is None or order == ANY() else [order]


def joined(parts: list[Order]) -> Order | None:
    """The order in which each of these steps breaks the ties of those before it."""
    return LSPO(*parts) if len(parts) > 1 else next(iter(parts), None)


def _age(page: Page, now: float) -> float:
    """In days, rounded down so that a page of the same moment does not count as newer."""
    return int(max(now - (page.published or page.first_seen).timestamp(), 0) / DAY * 10_000) / 10_000
