"""Turns the pipeline's page ids into the items that callers see."""

from functools import cache

import numpy as np

from ...common.feedback import Signal
from ...common.records import Page
from ...recommender.pipeline import Query, Recommendation
from ...store import page_queries
from .. import preferences
from ..context import Context
from ..results import Action, Because, Influence, Item

_ACTIONS: dict[int, Action] = {Signal.SAVED: "saved", Signal.OPENED: "opened"}


def items_of(context: Context, query: Query, batch: list[Recommendation]) -> list[Item]:
    """Pages that have left the library since the snapshot was taken are left out."""
    pages = page_queries.by_id(context.db, [one.page_id for one in batch])
    titles = page_queries.titles(context.db, {page for one in batch for page in one.reason.contributions})
    named = query.feedback[np.isin(query.feedback.ids, np.fromiter(titles, np.int64), kind="table")]
    signals = dict(zip(named.ids.tolist(), zip(named.stars.tolist(), named.signals.tolist(), strict=True), strict=True))
    worded = cache(lambda wish: preferences.phrases(context, [wish])[0])

    def influence(page: int, part: float) -> Influence:
        stars, signal = signals[page]
        if query.scorer is None:
            return Influence(*titles[page], None, part, None)
        return Influence(*titles[page], stars or None, part, _ACTIONS.get(signal, "rated"))

    def item(one: Recommendation, page: Page) -> Item:
        influences = [influence(other, part) for other, part in one.reason.contributions.items() if other in titles]
        because = Because(exploring=True) if one.exploring else _because(query, one, page, influences)
        return Item(page, one.score, one.layer, because, list(map(worded, one.misses)), one.new, one.exploring)

    return [item(one, pages[one.page_id]) for one in batch if one.page_id in pages]


def _because(query: Query, one: Recommendation, page: Page, influences: list[Influence]) -> Because:
    origin, words = one.reason.origin, one.reason.words
    level = query.habits.source_levels.get(page.source_id or 0) if query.habits and query.variety else None
    if level in ("always", "more"):
        return Because(influences, words, source=page.source_title or page.site, source_level=level)
    if origin is None:
        return Because(influences, words)
    if origin.kind == "author":
        return Because(influences, words, author=next(iter(page.authors[origin.position :]), None))
    return Because(influences, words, source=(origin.kind == "source" and page.source_title) or page.site)
