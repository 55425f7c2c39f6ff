"""Looking pages up."""

from collections.abc import Iterable, Iterator

from ..common.records import Page, Predetermined
from ..store import page_queries, predetermined
from ..store.page_filter import PageFilter
from ..store.predetermined import table_ids
from . import saving, search
from .context import MAX_LIMIT, Context, PageRef, check_window
from .profiles import DEFAULT, Profiles
from .search import Hits


class Pages:
    def __init__(self, context: Context) -> None:
        self._context = context

    def get(self, page: PageRef, *, text: bool = False, html: bool = False) -> Page:
        """One page. Its `html`, when asked for, is the sanitised article, or empty if only its text is stored."""
        db = self._context.db
        with db.read():
            page_id = self._context.page_id(page)
            return page_queries.by_id(db, [page_id], text=text, html=html)[page_id]

    def keep(self, url: str, title: str = "") -> Page:
        """The page at any address, which can be rated at once. An unknown one is fetched by the next crawl."""
        return saving.keep(self._context, url, title)

    def request_article(self, page: PageRef) -> bool:
        """Ask the next crawl for a page that lacks its HTML or its own text. Says whether such a fetch is pending."""
        return saving.request_article(self._context, page)

    def table(
        self,
        *,
        predetermined: bool = False,
        profile: str = DEFAULT,
        text: bool = False,
        limit: int | None = None,
        offset: int = 0,
    ) -> Iterator[Page]:
        """A profile's recommendation table, or its predetermined-URL table, oldest first."""
        check_window(MAX_LIMIT if limit is None else limit, offset)
        which = PageFilter(account=self._context.account, profile=Profiles(self._context).get(profile).id)
        ids = table_ids(self._context.db, which, predetermined=predetermined, limit=limit or -1, offset=offset)
        batches = (ids[start : start + MAX_LIMIT] for start in range(0, len(ids), MAX_LIMIT))
        return (page for batch in batches for page in page_queries.by_id(self._context.db, batch, text=text).values())

    def any(self) -> bool:
        """Whether there is anything to recommend or rate yet."""
        return bool(page_queries.matching(self._context.db, PageFilter(account=self._context.account), limit=1))

    def count(self) -> int:
        """How many pages the two tables hold."""
        return int(self._context.index.snapshot().recommendable_to(self._context.account).sum())

    def search(self, query: str, *, limit: int = 20, offset: int = 0) -> list[Page]:
        """Pages with all of the words and "quoted phrases", from both tables and the account's own bookmarks."""
        return search.pages(self._context, query, limit, offset)

    def find(self, query: str, *, limit: int = 20, offset: int = 0, among: Iterable[int] | None = None) -> Hits:
        """As `search`, with how many pages match and each one's matching passage. `among` names the pages to give."""
        return search.hits(self._context, query, limit, offset, among)

    def reorder(self, page_ids: Iterable[int], order: str) -> list[Page]:
        """Some pages in an order. Those that it does not tell apart stay as they were given."""
        from . import preferences

        return preferences.reordered(self._context, list(page_ids), order)

    def check_order(self, expression: str) -> str:
        """An expression in its standard spelling. Raises if it cannot order these pages."""
        from . import preferences

        return preferences.check(self._context, expression)

    def set_predetermined(self, page: PageRef, on: bool = True) -> None:
        """Name a stored page for the predetermined-URL table, or return it to the recommendation table."""
        self._context.require_owner("name predetermined pages")
        db = self._context.db
        with db.write():
            predetermined.move(db, [self._context.page_id(page)], Predetermined.NAMED if on else Predetermined.NO)
