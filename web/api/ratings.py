"""Ratings, saved and hidden pages."""

from typing import Literal, TypedDict

from ...common.records import Page
from ...service.results import Rating
from .fields import NewRating, OnePage, ProfileName, Stars, Window
from .routing import Listing, library, listing, route

Mark = Literal["saved", "hidden", "read"]

_MARKED = "/profiles/<name>/<any(saved, hidden, read):mark>"


class Rated(TypedDict):
    url: str
    rating: Stars


@route("PUT", "/profiles/<name>/ratings")
def rate(name: ProfileName, body: NewRating) -> Rated:
    """Rate a page.

    It replaces any earlier rating, and is on disk when the answer comes.
    """
    library().profile(name).rate(body.url, body.rating)
    return {"url": body.url, "rating": body.rating}


@route("GET", "/profiles/<name>/ratings")
def list_ratings(name: ProfileName, query: Window) -> Listing[Rating]:
    """A profile's ratings, the latest first."""
    return listing(library().profile(name).ratings(limit=query.limit, offset=query.offset))


@route("DELETE", "/profiles/<name>/ratings")
def remove_rating(name: ProfileName, query: OnePage) -> None:
    """Remove a rating."""
    library().profile(name).unrate(query.url)


@route("PUT", _MARKED)
def mark_page(name: ProfileName, mark: Mark, body: OnePage) -> None:
    """Mark a page as saved, hidden or read.

    Marking a page read teaches nothing. A hidden page leaves the profile's lists.
    """
    library().profile(name).mark(body.url, mark)


@route("GET", _MARKED)
def list_marked(name: ProfileName, mark: Mark, query: Window) -> Listing[Page]:
    """The saved, hidden or read pages, the latest first."""
    return listing(library().profile(name).marked(mark, limit=query.limit, offset=query.offset))


@route("DELETE", _MARKED)
def unmark_page(name: ProfileName, mark: Mark, query: OnePage) -> None:
    """Remove a mark."""
    library().profile(name).mark(query.url, mark, on=False)
