"""Expressions about pages: reading, checking, tweaking and wording them."""

from functools import cache

from ...recommender.index.snapshot import Snapshot
from ...recommender.orders import LSPO, Order, parse, rank
from ...recommender.preferences import tweaks, wording
from ...recommender.preferences.page_table import PageTables
from ...store import page_queries
from ..context import Context, PageRef
from ..pages import Pages


def read(*expressions: str | None) -> Order | None:
    """The expressions that are not empty as one order, in which each breaks the ties of those before it."""
    parts = [parse(text) for text in expressions if text and text.strip()]
    return LSPO(*parts) if len(parts) > 1 else next(iter(parts), None)


def pages_named(context: Context, order: Order | None) -> list[int]:
    """The ids of the pages that an order names. Raises if the library lacks one."""
    return [context.page_id(url) for url in tweaks.pages_named(order)] if order else []


def tables(context: Context, snapshot: Snapshot, now: float) -> PageTables:
    """In these an unknown address is like no page, since one in a saved preference may have been pruned."""
    return PageTables(snapshot, context.db, now, context.page_id_or_0, _stems_of)


def _stems_of(word: str, language: str) -> set[str]:
    from ...content.text import stems_of

    return stems_of(word, language)


def check(context: Context, expression: str) -> str:
    """The expression in its standard spelling, once it has been tried on the library."""
    order = read(expression)
    if order is None:
        return ""
    pages_named(context, order)
    snapshot = context.index.snapshot()
    table = tables(context, snapshot, context.now()).table(None)
    rank(order, table, 20, snapshot.recommendable)
    return str(order)


def tweak(context: Context, page: PageRef, how: str, value: str | None, expression: str | None) -> str:
    pages = Pages(context)
    if value and how in tweaks.BETWEEN_PAGES:
        value = pages.get(value).url
    return str(tweaks.tweaked(read(expression), pages.get(page), how, value, context.now()))


def undo(expression: str) -> str:
    order = read(expression)
    return str((order and tweaks.undone(order)) or "")


def in_words(context: Context, expression: str) -> list[str]:
    return phrases(context, tweaks.parts_of(read(expression)))


def phrases(context: Context, nodes: list[Order]) -> list[str]:
    @cache
    def title_of(url: str) -> str:
        page = next(iter(page_queries.by_id(context.db, [context.page_id_or_0(url)]).values()), None)
        return (page and page.title) or url

    # An escape in an expression can spell half of a character, which no answer could carry.
    return [wording.in_words(node, title_of).encode(errors="replace").decode() for node in nodes]
