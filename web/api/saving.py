"""Saving any address."""

from typing import Annotated

from msgspec import Struct

from ...common.records import Page
from .fields import Address, ProfileName, doc
from .routing import library, route


class NewSaved(Struct):
    url: Address
    title: Annotated[str, doc("What to call the page until it has been fetched.")] = ""


@route("POST", "/profiles/<name>/saved")
def save_address(name: ProfileName, body: NewSaved) -> Page:
    """Save any address.

    It is kept under Saved, and is not a like. One that the library lacks is fetched by the next crawl.
    """
    return library().profile(name).save(body.url, body.title)
