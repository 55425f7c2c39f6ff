"""The fields that several requests share."""

from typing import Annotated

from msgspec import Meta, Struct

from ...common.records import ScorerName
from ...service.context import MAX_LIMIT


def doc(description: str) -> Meta:
    return Meta(description=description)


Address = Annotated[str, Meta(description="A page's address.", examples=["https://example.org/a-page"])]
ProfileName = Annotated[str, Meta(description="One of your profiles.", examples=["default"])]
Id = Annotated[int, Meta(ge=1, description="The `id` in the listing.", examples=[1])]
Stars = Annotated[int, Meta(ge=1, le=5, description="From 1 to 5. A 4 or a 5 is a like.", examples=[5])]
Limit = Annotated[int, Meta(ge=1, le=MAX_LIMIT, description="The most items to answer with.")]
Offset = Annotated[int, Meta(ge=0, le=2**31 - 1, description="How many items to skip.")]
Scorer = Annotated[ScorerName, Meta(description="How pages are scored.")]
Order = Annotated[str, Meta(description="A preference, as an order expression.", examples=["FO(minutes <= 10)"])]
Variety = Annotated[bool, Meta(description="Spread the list over interests and sites.")]
Text = Annotated[bool, Meta(description="Include each page's main text.")]


class Body(Struct, forbid_unknown_fields=True):
    """A misspelt field is refused, since ignoring it would look like success."""


class Window(Struct):
    limit: Limit = 100
    offset: Offset = 0


class OnePage(Struct):
    url: Address


class NewRating(Struct):
    """Other fields are ignored, so that listed ratings can be sent back as they are."""

    url: Address
    rating: Stars
