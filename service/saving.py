"""Keeping any address as a page, and asking for a page's article to be fetched."""

from ..common.addresses import as_typed
from ..common.records import NewPage, Page
from ..store import duplicates, page_queries, pages, rechecks
from .context import Context, PageRef


def keep(context: Context, url: str, title: str = "") -> Page:
    """The page at an address, added as the account's own bookmark if it is unknown."""
    db, address = context.db, as_typed(url)
    bookmark = None if context.page_id_or_0(address) else _bookmark(context, address, title)
    with db.write():
        if not (page_id := context.page_id_or_0(address)):
            [(page_id, _)] = pages.put(db, [bookmark or _bookmark(context, address, title)], context.now())
        duplicates.wait_again(db, page_id)
        return page_queries.by_id(db, [page_id])[page_id]


def _bookmark(context: Context, address: str, title: str) -> NewPage:
    from ..content.document import Document
    from ..content.ingest import new_pages
    from ..profile.formats.fields import title_from
    from ..profile.formats.records import title_of

    [page] = new_pages([(address, Document(title_of(title) or title_from(address), ""))])
    return page._replace(kind="bookmark", holder=context.account)


def request_article(context: Context, page: PageRef) -> bool:
    db, page_id = context.db, context.page_id(page)
    if rows := rechecks.improvable_rows(db, page_id, context.now()):
        with db.write(durable=False, patience=0.5):  # Someone is waiting to read the page.
            rechecks.at_once(db, rows)
    return rechecks.is_pending(db, page_id)
