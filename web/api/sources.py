"""Sources."""

from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import asdict

from ..guards import require_private_permitted
from . import shapes
from .fields import Body, Id, Limit
from .routing import library, listing, route
from .shapes import said


class NewSource(Body):
    url: Annotated[str, Meta(description="A site, feed, sitemap or page.", examples=["https://example.org/blog/"])]
    title: str | None = None
    depth: Annotated[int, said("How many links away from it to go.")] | None = None
    max_pages: Annotated[int, said("The most new pages in one crawl.")] | None = None
    delay: Annotated[float, said("Seconds between requests to its host.")] | None = None
    schedule: Annotated[str, said("A cron expression. By default it follows how often the source changes.")] | None = (
        None
    )
    predetermined: Annotated[bool, said("Put its pages in the predetermined-URL table.")] = False
    allow_private: Annotated[bool, said("Needs a server started with `--permit-private`.")] = False


class Pausing(Body):
    paused: bool


class Removal(Struct):
    keep_pages: Annotated[bool, said("Keep all of its pages. Rated and saved ones always stay.")] = False


class Latest(Struct):
    limit: Limit = 100


@route("GET", "/sources", shapes.Listing[shapes.Source])
def list_sources() -> dict[str, Any]:
    """Every source, with its health. A member sees addresses without their queries."""
    return listing(library().sources.list())


@route("POST", "/sources", shapes.Source)
def add_source(body: NewSource) -> dict[str, Any]:
    """Follow an address. Only the owner may.

    This fetches nothing: the next crawl does. A source that is already followed takes the options that are given.
    """
    if body.allow_private:
        require_private_permitted()
    options = asdict(body)
    return library().sources.add(options.pop("url"), **options)[0].source.to_json()


@route("GET", "/sources/<int:id>", shapes.Source)
def get_source(id: Id) -> dict[str, Any]:
    """One source."""
    return library().sources.get(id).to_json()


@route("PATCH", "/sources/<int:id>", shapes.Source)
def pause_source(id: Id, body: Pausing) -> dict[str, Any]:
    """Pause or resume a source. Only the owner may."""
    sources = library().sources
    return (sources.pause(id) if body.paused else sources.resume(id)).to_json()


@route("DELETE", "/sources/<int:id>", shapes.Removed)
def remove_source(id: Id, query: Removal) -> shapes.Removed:
    """Stop following a source, and remove its pages. Only the owner may."""
    return {"pages": library().sources.remove(id, keep_pages=query.keep_pages)}


@route("GET", "/sources/<int:id>/problems", shapes.Listing[shapes.Problem])
def list_problems(id: Id, query: Latest) -> dict[str, Any]:
    """A source's addresses that gave no page, the latest first."""
    problems = library().sources.problems(id, limit=query.limit)
    return {"items": [{"url": url, "reason": reason} for url, reason in problems]}


@route("POST", "/sources/<int:id>/crawl", shapes.Progress, 202)
def crawl_source(id: Id) -> dict[str, Any]:
    """Make a source due now. Only the owner may."""
    library().sources.crawl_soon(id)
    return crawl_progress()


@route("POST", "/crawl", shapes.Progress, 202)
def crawl_all() -> dict[str, Any]:
    """Make every source that is not paused due now. Only the owner may."""
    library().sources.crawl_soon()
    return crawl_progress()


@route("GET", "/crawl", shapes.Progress)
def crawl_progress() -> dict[str, Any]:
    """How the crawl is going."""
    return library().sources.progress().to_json()
