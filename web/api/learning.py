"""Events, the levels of sources and interests, and the sentence encoder."""

from typing import Annotated, TypedDict

from msgspec import Meta, Struct

from ...common.feedback import EventName, InterestLevel, SourceLevel
from ...service.encoder import EncoderStatus
from ...service.results import Week
from .fields import Address, Body, ProfileName, doc
from .routing import Listing, library, listing, route


class Event(Body):
    url: Address
    event: Annotated[EventName, doc("`seen` for a card that was on screen; `opened` also marks the page as read.")]


class Events(Body):
    events: Annotated[list[Event], doc("At most 1,000.")]


class Erased(TypedDict):
    erased: int


class Weeks(Struct):
    weeks: Annotated[int, Meta(ge=1, description="How many of the latest weeks to look at.")] = 12


class SourceChoice(Body):
    source: Annotated[int | str, Meta(description="A source's `id` or address.", examples=[1])]
    level: SourceLevel


class SourcePreference(TypedDict):
    source: Annotated[int, doc("The source's `id`.")]
    level: SourceLevel


class InterestChoice(Body):
    interest: Annotated[int | str, Meta(description="An interest's `id`, or a page's address.", examples=[1])]
    level: InterestLevel


class EncoderChoice(Body):
    model: Annotated[str, Meta(description="A hub name, a folder, `off`, or empty for the default.", examples=["off"])]


@route("POST", "/profiles/<name>/events")
def record_events(name: ProfileName, body: Events) -> None:
    """Note cards that were seen or opened.

    Either all are noted or, if one names an unknown page, none. A repeat on the same day changes nothing.
    """
    library().profile(name).record_events((event.url, event.event) for event in body.events)


@route("DELETE", "/profiles/<name>/events")
def erase_events(name: ProfileName) -> Erased:
    """Forget which cards were seen and opened. Ratings, marks and read state stay."""
    return {"erased": library().profile(name).erase_events()}


@route("GET", "/profiles/<name>/weeks")
def weekly_opens(name: ProfileName, query: Weeks) -> Listing[Week]:
    """The share of cards opened, week by week."""
    return listing(library().profile(name).weekly_opens(query.weeks))


@route("GET", "/profiles/<name>/sources")
def list_source_preferences(name: ProfileName) -> Listing[SourcePreference]:
    """The sources that a profile has set to a level other than `normal`."""
    chosen = library().profile(name).source_preferences()
    return listing(SourcePreference(source=source, level=level) for source, level in chosen.items())


@route("PUT", "/profiles/<name>/sources")
def prefer_source(name: ProfileName, body: SourceChoice) -> None:
    """Say how much of a source a profile wants."""
    library().profile(name).prefer_source(body.source, body.level)


@route("PUT", "/profiles/<name>/interests")
def set_interest(name: ProfileName, body: InterestChoice) -> None:
    """Turn one of the interests in `taste` up, down or off."""
    library().profile(name).set_interest(body.interest, body.level)


@route("GET", "/encoder")
def get_encoder() -> EncoderStatus:
    """Whether the sentence encoder is at work, and if not, why."""
    return library().encoder_status()


@route("PUT", "/encoder")
def set_encoder(body: EncoderChoice) -> EncoderStatus:
    """Choose the sentence encoder. Only the owner may."""
    return library().set_encoder(body.model)
