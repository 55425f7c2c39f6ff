"""Turns the pipeline's page ids into the items that callers see."""

from functools import cache

from ...recommender.pipeline import Query, Recommendation
from ...store import page_queries
from .. import preferences
from ..context import Context
from ..results import Because, Influence, Item


def items_of(context: Context, query: Query, batch: list[Recommendation]) -> list[Item]:
    """Pages that have left the library since the snapshot was taken are left out."""
    named = {page for one in batch for page in one.reason.contributions}
    pages = page_queries.by_id(context.db, [one.page_id for one in batch])
    titles = page_queries.titles(context.db, named)
    stars = query.ratings.stars_of(named) if query.scorer else {}
    worded = cache(lambda wish: preferences.phrases(context, [wish])[0])

    def item(one: Recommendation) -> Item:
        parts = one.reason.contributions.items()
        influences = [Influence(*titles[page], stars.get(page), part) for page, part in parts if page in titles]
        because = Because(influences, one.reason.words)
        return Item(pages[one.page_id], one.score, one.layer, because, list(map(worded, one.misses)))

    return [item(one) for one in batch if one.page_id in pages]
