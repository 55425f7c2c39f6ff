"""Bringing a site's pages into one library. Whatever must be read for that goes into one that is thrown away."""

import tempfile
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from ...common.addresses import as_typed, key_of, parse
from ...common.errors import BadInput
from ...common.paths import expanded
from ...common.records import OWNER, PUBLIC, NewPage, Page
from ...crawler import options
from ...crawler.fetch.download import PoliteDownloader
from ...profile.formats.records import ImportedPage, Origin, Skip
from ...store import exports, frontier, hosts, imports, page_queries, pages, sources
from ...store.library_file import Store
from ..context import MAX_LIMIT, Context, Shared
from ..imports.extraction import batches, extracted
from ..source_records import Progress
from ..sources import Sources
from . import site_pages


class Fetching(NamedTuple):
    delay: float | None
    allow_private: bool
    on_progress: Callable[[Progress], None] | None


def gather(
    context: Context,
    scratch: Context,
    site: str,
    fetching: Fetching,
    is_excluded: Callable[[str], bool],
    left_out: dict[str, str],
) -> tuple[Context, list[int]]:
    """The library that holds all of the site's pages, and their ids there."""
    if "://" not in site:
        path = expanded(site)
        if path.is_dir():
            read = site_pages.in_folder(path, is_excluded, left_out)
            return scratch, [page for batch in read for page in _put(scratch, batch)]
        if not path.exists():
            raise BadInput(f"{site} is not a folder, a file or a web address that starts with https://")
        sitemap = site_pages.read_sitemap_file(path)
        downloader = _downloader(context, site_pages.main_host(sitemap), fetching)
    else:
        address = as_typed(site)
        if crawled := exports.articles_of(context.db, sources.id_at(context.db, address) or 0):
            return context, crawled
        downloader = _downloader(context, parse(address).host, fetching)
        sitemap = site_pages.fetch_sitemap(address, downloader)
    addresses = site_pages.addresses_in(sitemap, downloader)
    by_key = {key_of(address): address for address in addresses if not is_excluded(address)}
    known = imports.find(context.db, by_key, PUBLIC)
    missing = {key: address for key, address in by_key.items() if key not in known}
    _crawl(scratch, missing, _as_followed(context, parse(addresses[0]).host, fetching), left_out)
    here = _articles(context, known, by_key, left_out)
    fetched = _articles(scratch, imports.find(scratch.db, missing, PUBLIC), by_key, left_out)
    return (scratch, fetched + _copy(context, here, scratch)) if fetched else (context, here)


def _downloader(context: Context, host: str, fetching: Fetching) -> PoliteDownloader:
    fetching = _as_followed(context, host, fetching)
    return PoliteDownloader(fetching.delay, host if fetching.allow_private else None)


def _as_followed(context: Context, host: str, fetching: Fetching) -> Fetching:
    """What the owner chose for a source on the same host holds here too."""
    for source in sources.all_rows(context.db):
        if parse(source.url).host == host:
            delay = source.delay if fetching.delay is None else fetching.delay
            fetching = fetching._replace(delay=delay, allow_private=fetching.allow_private or source.allow_private)
    return fetching


def _crawl(scratch: Context, addresses: dict[str, str], fetching: Fetching, left_out: dict[str, str]) -> None:
    """Fetch just these, as politely as any source. The first stands as the source that the others belong to."""
    if not addresses:
        return
    (_, first), *others = addresses.items()
    followed = Sources(scratch)
    [added] = followed.add(
        first, depth=0, max_pages=options.MAX_PAGES, delay=fetching.delay, allow_private=fetching.allow_private
    )
    with scratch.db.write(durable=False):
        hosts.put_state(scratch.db, parse(first).host, time.time(), 0, 0)  # It has just been asked for the sitemap.
        frontier.add(scratch.db, added.source.id, [options.own_lead(url, "page", key) for key, url in others])
    followed.crawl(on_progress=fetching.on_progress)
    reasons = {key_of(url): reason for url, reason in frontier.problems(scratch.db, added.source.id, len(addresses))}
    for key in addresses.keys() - imports.find(scratch.db, addresses, PUBLIC).keys():
        left_out[addresses[key]] = reasons.get(key, "It could not be fetched")


def _articles(
    library: Context, found: dict[str, int], addresses: dict[str, str], left_out: dict[str, str]
) -> list[int]:
    articles = set(exports.articles_among(library.db, found.values()))
    left_out.update({addresses[key]: site_pages.NOT_AN_ARTICLE for key, page in found.items() if page not in articles})
    return sorted(articles)


def stored_pages(context: Context, ids: list[int], *, text: bool = False) -> Iterator[Page]:
    for start in range(0, len(ids), MAX_LIMIT):
        yield from page_queries.by_id(context.db, ids[start : start + MAX_LIMIT], text=text).values()


def _copy(context: Context, ids: list[int], scratch: Context) -> list[int]:
    imported = (
        ImportedPage(
            0,
            page.url,
            key_of(page.url),
            page.title,
            page.text or "",
            published=page.published and int(page.published.timestamp()),
            origin=Origin(language=page.language),
        )
        for page in stored_pages(context, ids, text=True)
    )
    return [page for _, batch in extracted(batches(imported)) for page in _put(scratch, batch)]


def _put(scratch: Context, batch: Iterable[NewPage | Skip]) -> list[int]:
    with scratch.db.write(durable=False):
        new = [page for page in batch if isinstance(page, NewPage)]
        return [stored.id for stored in pages.put(scratch.db, new, scratch.now())]


@contextmanager
def scratch_library() -> Generator[Context]:
    with (
        tempfile.TemporaryDirectory(prefix="likelier-", ignore_cleanup_errors=True) as folder,
        closing(Shared(Store(Path(folder) / "site.db"))) as shared,
    ):
        yield Context(shared, OWNER)
