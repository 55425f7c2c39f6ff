"""Sources as an account sees them."""

from ...common.addresses import as_typed, parse
from ...common.dates import moment
from ...common.errors import NotFound
from ...common.records import LIKE, OWNER
from ...store import frontier, sources
from ...store.crawl_records import SourceRow
from ..context import Context
from ..source_records import Source

SourceRef = str | int
"""A source's address or its id."""


def may_see(context: Context, row: SourceRow) -> bool:
    return context.account == OWNER or not row.private


def find(context: Context, source: SourceRef) -> SourceRow:
    """To a member, a private source looks like no source at all."""
    if isinstance(source, str) and source.isascii() and source.isdigit() and len(source) < 19:
        source = int(source)
    source_id = source if isinstance(source, int) else sources.id_at(context.db, as_typed(source))
    if (row := source_id and 0 < source_id < 2**63 and sources.get(context.db, source_id)) and may_see(context, row):
        return row
    raise NotFound(f"The library has no source {source!r}")


def shown_address(context: Context, address: str, row: SourceRow) -> str:
    """A feed's key may be anywhere in its address, so a member sees no query, and no feed's path."""
    if context.account == OWNER:
        return address
    url = parse(address)
    may_be_feed = row.kind not in ("site", "page") and url.pathname == parse(row.url).pathname
    return url.origin + ("/" if may_be_feed else url.pathname)


def with_counts(context: Context, rows: list[SourceRow]) -> list[Source]:
    """The counts are taken once, however many sources are asked for."""
    db = context.db
    with db.read():
        articles = sources.page_counts(db)
        ratings = sources.rating_counts(db, context.account, LIKE)
        problems, waiting = frontier.problem_counts(db), frontier.waiting(db)
    return [
        describe(
            context,
            row,
            articles.get(row.id, 0),
            *ratings.get(row.id, (0, 0)),
            problems=problems.get(row.id, 0),
            retry_at=waiting[row.id][1] if row.id in waiting else None,
        )
        for row in rows
    ]


def describe(
    context: Context,
    row: SourceRow,
    pages: int = 0,
    rated: int = 0,
    liked: int = 0,
    *,
    problems: int = 0,
    retry_at: int | None = None,
) -> Source:
    next_crawl = max(min(row.due_at, retry_at or row.due_at), context.now())
    return Source(
        id=row.id,
        url=shown_address(context, row.url, row),
        title=row.title,
        folder=row.folder,
        kind=row.kind,
        next_crawl=None if row.paused else moment(next_crawl),
        last_success=None if row.last_success is None else moment(row.last_success),
        error=row.error,
        pages=pages,
        rated=rated,
        liked=liked,
        problems=problems,
        paused=bool(row.paused),
        depth=row.depth,
        max_pages=row.max_pages,
        delay=row.delay,
        schedule=row.schedule,
        user_agent=row.user_agent if context.account == OWNER else None,
        predetermined=bool(row.predetermined),
        allow_private=bool(row.allow_private),
        private=bool(row.private),
    )
