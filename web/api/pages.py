"""Pages."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

from ...common.records import Page
from ...service.search import Hits
from .fields import Address, Body, Limit, Offset, OnePage, ProfileName, Text, Window, doc
from .routing import Listing, library, listing, route


class Table(Window):
    predetermined: Annotated[bool, doc("The predetermined-URL table, not the recommendation table.")] = False
    profile: ProfileName = "default"
    text: Text = False


class PageChoice(OnePage):
    text: Text = False
    html: Annotated[bool, doc("Include the sanitised article.")] = False


class Placement(Body):
    url: Address
    predetermined: bool


class Search(Struct):
    q: Annotated[str, Meta(description='Words, "phrases" and author:NAME; all must match.', examples=["bread"])]
    limit: Limit = 20
    offset: Offset = 0


@route("GET", "/pages")
def list_pages(query: Table) -> Listing[Page]:
    """One of the two tables, oldest first."""
    return listing(library().pages.table(**asdict(query)))


@route("GET", "/page")
def get_page(query: PageChoice) -> Page:
    """One page, by any of its addresses."""
    return library().pages.get(query.url, text=query.text, html=query.html)


@route("PATCH", "/page")
def place_page(body: Placement) -> None:
    """Move a page to the predetermined-URL table, or back. Only the owner may."""
    library().pages.set_predetermined(body.url, body.predetermined)


@route("GET", "/search")
def search(query: Search) -> Hits:
    """Search both tables and your own bookmarks, best first."""
    return library().pages.find(query.q, limit=query.limit, offset=query.offset)
