"""Expressions about pages: reading, checking, tweaking and wording them."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from ...common.records import Page
from ...recommender.index.snapshot import Snapshot
from ...recommender.orders import ANY, Order, parse, rank
from ...recommender.preferences import tweaks, wording
from ...recommender.preferences.comparisons import with_comparisons
from ...recommender.preferences.page_table import PageTables
from ...recommender.rerank.diversity import RankedRow
from ...store import page_queries
from ...store.page_filter import visible_to
from ..context import Context, PageRef


def read(*expressions: str | None) -> Order | None:
    """The expressions that are not empty as one order, in which each breaks the ties of those before it."""
    return tweaks.joined([parse(text) for text in expressions if text and text.strip()])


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
    if value and how in tweaks.BETWEEN_PAGES:
        value = _page(context, value).url
    return str(tweaks.tweaked(read(expression), _page(context, page), how, value, context.now()))


def _page(context: Context, page: PageRef) -> Page:
    with context.db.read():
        page_id = context.page_id(page)
        return page_queries.by_id(context.db, [page_id])[page_id]


def undo(expression: str) -> str:
    order = read(expression)
    return str((order and tweaks.undone(order)) or "")


def reordered(context: Context, page_ids: Sequence[int], expression: str) -> list[Page]:
    """Those of the pages that the account may see, in an order whose ties they break as they were given."""
    ids = np.array(page_queries.matching(context.db, visible_to(context.account), dict.fromkeys(page_ids)), np.int64)
    snapshot = context.index.snapshot(ids)
    table, candidates = tables(context, snapshot, context.now()).table(None), snapshot.mask_of(ids)
    given = [row for row in snapshot.rows_of(ids).tolist() if row >= 0]

    def ranker(order: Order | None) -> Iterator[RankedRow]:
        ranking = rank(order or ANY(), table, among=candidates)
        layers = dict(zip(ranking.rows.tolist(), ranking.layers.tolist(), strict=True))
        return ((row, layers[row]) for row in sorted(given, key=layers.__getitem__))

    rows = [row for row, _ in with_comparisons(read(expression), table, candidates, ranker)]
    return list(page_queries.by_id(context.db, snapshot.ids[rows].tolist()).values())


def in_words(context: Context, expression: str) -> list[str]:
    return phrases(context, tweaks.parts_of(read(expression)))


def phrases(context: Context, nodes: list[Order]) -> list[str]:
    @cache
    def title_of(url: str) -> str:
        _, title = next(iter(page_queries.titles(context.db, [context.page_id_or_0(url)]).values()), (url, ""))
        return title or url

    # An escape in an expression can spell half of a character, which no answer could carry.
    return [wording.in_words(node, title_of).encode(errors="replace").decode() for node in nodes]
