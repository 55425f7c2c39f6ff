"""Sources."""

from typing import Annotated, TypedDict

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict

from ...service.source_records import Progress, Source
from ..guards import require_private_permitted
from .fields import Body, Id, Limit, doc
from .routing import Listing, library, listing, route


class NewSource(Body):
    url: Annotated[str, Meta(description="A site, feed, sitemap or page.", examples=["https://example.org/blog/"])]
    title: str | None = None
    folder: str | None = None
    depth: Annotated[int, doc("How many links away from it to go.")] | None = None
    max_pages: Annotated[int, doc("The most new pages in one crawl.")] | None = None
    delay: Annotated[float, doc("Seconds between requests to its host.")] | None = None
    schedule: Annotated[str, doc("A cron expression. By default it follows the source's own pace.")] | None = None
    user_agent: Annotated[str, doc("The User-Agent to send to its host, in place of Likelier's.")] | None = None
    predetermined: Annotated[bool, doc("Put its pages in the predetermined-URL table.")] = False
    allow_private: Annotated[bool, doc("Needs a server started with `--permit-private`.")] = False


class SourceChanges(Body):
    """What is left out stays as it is."""

    paused: bool | UnsetType = UNSET
    title: Annotated[str | None, doc("Null gives it its own name again.")] | UnsetType = UNSET
    folder: Annotated[str | None, doc("Null takes it out of its folder.")] | UnsetType = UNSET
    private: Annotated[bool, doc("False shares it and its pages with members.")] | UnsetType = UNSET


class Removal(Struct):
    keep_pages: Annotated[bool, doc("Keep all of its pages. Rated, saved and hidden ones always stay.")] = False


class Latest(Struct):
    limit: Limit = 100


class Removed(TypedDict):
    pages: Annotated[int, doc("How many pages went with it.")]


class Problem(TypedDict):
    url: str
    reason: str


@route("GET", "/sources")
def list_sources() -> Listing[Source]:
    """Every source, with its health. A member sees no private source, and no query in an address."""
    return listing(library().sources.list())


@route("POST", "/sources")
def add_source(body: NewSource) -> Source:
    """Follow an address. Only the owner may.

    This fetches nothing: the next crawl does. A source that is already followed takes the options that are given.
    """
    if body.allow_private:
        require_private_permitted()
    options = asdict(body)
    return library().sources.add(options.pop("url"), **options)[0].source


@route("GET", "/sources/<int:id>")
def get_source(id: Id) -> Source:
    """One source."""
    return library().sources.get(id)


@route("PATCH", "/sources/<int:id>")
def change_source(id: Id, body: SourceChanges) -> Source:
    """Pause, rename, move or share a source. Only the owner may."""
    sources = library().sources
    if body.paused is not UNSET:
        (sources.pause if body.paused else sources.resume)(id)
    if body.title is not UNSET:
        sources.rename(id, body.title)
    if body.folder is not UNSET:
        sources.move(id, body.folder)
    if body.private is not UNSET:
        sources.share(id, not body.private)
    return sources.get(id)


@route("DELETE", "/sources/<int:id>")
def remove_source(id: Id, query: Removal) -> Removed:
    """Stop following a source, and remove its pages. Only the owner may."""
    return {"pages": library().sources.remove(id, keep_pages=query.keep_pages)}


@route("GET", "/sources/<int:id>/problems")
def list_problems(id: Id, query: Latest) -> Listing[Problem]:
    """A source's addresses that gave no page, the latest first."""
    problems = library().sources.problems(id, limit=query.limit)
    return {"items": [{"url": url, "reason": reason} for url, reason in problems]}


@route("POST", "/sources/<int:id>/crawl", 202)
def crawl_source(id: Id) -> Progress:
    """Make a source due now. Only the owner may."""
    library().sources.crawl_soon(id)
    return crawl_progress()


@route("POST", "/crawl", 202)
def crawl_all() -> Progress:
    """Make every source that is not paused due now. Only the owner may."""
    library().sources.crawl_soon()
    return crawl_progress()


@route("GET", "/crawl")
def crawl_progress() -> Progress:
    """How the crawl is going."""
    return library().sources.progress()
