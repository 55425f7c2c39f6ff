"""Finding a site's pages, in a folder of built HTML or in its sitemap."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

from ...common.addresses import parse
from ...common.csv_reader import decode
from ...common.errors import BadInput, TooLarge
from ...common.processes import in_order
from ...common.records import NewPage
from ...content.html import Document, read_html
from ...content.ingest import new_pages
from ...content.readers import Resource
from ...crawler.fetch.download import FetchError, PoliteDownloader
from ...crawler.fetch.http import MAX_CATALOGUE_BYTES, MAX_PAGE_BYTES
from ...crawler.fetch.problems import too_large
from ...crawler.jobs import UrlList
from ...crawler.parse.url_lists import read_url_list
from ...crawler.urls import safety
from .paths import FOLDER_ORIGIN

MAX_PAGES = 200_000
MAX_SITEMAPS = 1000

NOT_AN_ARTICLE = "It is a list of links, or has no text of its own"

_FILES_AT_ONCE = 50


def in_folder(folder: Path, is_excluded: Callable[[str], bool], left_out: dict[str, str]) -> Iterator[list[NewPage]]:
    """Batches of pages, at the paths that a web server would give them."""
    names = sorted(
        file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.suffix.lower() in (".html", ".htm")
    )
    names = [name for name in names if not is_excluded(_address_of(name))]
    _check_count(len(names))
    groups = (names[start : start + _FILES_AT_ONCE] for start in range(0, len(names), _FILES_AT_ONCE))
    for group, outcomes in in_order(_read_files, ((group, (folder, group)) for group in groups)):
        left_out.update({name: why for name, why in zip(group, outcomes, strict=True) if isinstance(why, str)})
        yield [page for page in outcomes if isinstance(page, NewPage)]


def _address_of(name: str) -> str:
    path = re.sub(r"(^|/)index\.html?$", r"\1", name)
    return f"{FOLDER_ORIGIN}/" + quote(path, safe="/!$&'()*+,;=:@", errors="surrogateescape")


def _read_files(job: tuple[Path, list[str]]) -> list[NewPage | str]:
    folder, names = job
    outcomes: dict[str, NewPage | str] = {}
    read: dict[str, tuple[str, Document]] = {}
    for name in names:
        try:
            read[name] = _read_file(folder / name, name)
        except (BadInput, OSError) as error:
            outcomes[name] = getattr(error, "strerror", None) or str(error)
    outcomes.update(zip(read, new_pages(list(read.values())), strict=True))
    return [outcomes[name] for name in names]


def _read_file(file: Path, name: str) -> tuple[str, Document]:
    if file.name == "404.html" or not file.is_file():
        raise BadInput("It is not one of the site's pages")
    if file.stat().st_size > MAX_PAGE_BYTES:
        raise TooLarge(too_large(MAX_PAGE_BYTES).reason)
    url = _address_of(name)
    page = read_html(decode(file.read_bytes()), url, links=False)
    if page.noindex or (page.refresh and page.refresh != url):
        raise BadInput("It redirects, or asks not to be indexed")
    if page.kind != "article":
        raise BadInput(NOT_AN_ARTICLE)
    return url, page


def read_sitemap_file(file: Path) -> UrlList:
    with file.open("rb") as stream:
        data = stream.read(MAX_CATALOGUE_BYTES + 1)
    if len(data) > MAX_CATALOGUE_BYTES:
        raise TooLarge(f"{file}: {too_large(MAX_CATALOGUE_BYTES).reason}")
    return _url_list(str(file), FOLDER_ORIGIN, data, "")


def fetch_sitemap(address: str, downloader: PoliteDownloader) -> UrlList:
    name = safety.masked(address)
    try:
        fetched = downloader.download(address, max_bytes=MAX_CATALOGUE_BYTES)
    except FetchError as error:
        raise BadInput(f"Cannot read {name}. {error}") from error
    return _url_list(name, fetched.url, fetched.data, fetched.content_type)


def addresses_in(first: UrlList, downloader: PoliteDownloader) -> list[str]:
    """The addresses on the site's own host, through any indexes of sitemaps."""
    entries, waiting, seen = [], [first], set()
    while waiting:
        sitemap = waiting.pop()
        if sitemap.kind != "index":
            entries += sitemap.entries
            _check_count(len(entries))
            continue
        children = [entry.url for entry in sitemap.entries if entry.url not in seen]
        seen.update(children)
        if len(seen) > MAX_SITEMAPS:
            raise TooLarge(f"A site may have at most {MAX_SITEMAPS:,} sitemaps")
        for child in children:
            waiting.append(fetch_sitemap(child, downloader))
            _check_count(sum(len(one.entries) for one in waiting))
    host = main_host(UrlList("sitemap", entries))
    return [entry.url for entry in entries if parse(entry.url).host == host]


def main_host(sitemap: UrlList) -> str:
    hosts = Counter(parse(entry.url).host for entry in sitemap.entries)
    if not hosts or max(hosts, key=hosts.__getitem__) == parse(FOLDER_ORIGIN).host:
        raise BadInput("The sitemap lists no full addresses; give the folder of built HTML instead")
    return max(hosts, key=hosts.__getitem__)


def _url_list(name: str, url: str, data: bytes, content_type: str) -> UrlList:
    try:
        url_list = read_url_list(Resource(data, url, content_type))
    except BadInput as error:
        raise BadInput(f"Cannot read {name}. {error}") from error
    if not url_list:
        raise BadInput(f"Cannot read {name}. It is not a sitemap")
    return url_list


def _check_count(count: int) -> None:
    if count > MAX_PAGES:
        raise TooLarge(f"A site may have at most {MAX_PAGES:,} pages")
