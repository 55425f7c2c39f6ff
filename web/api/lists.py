"""Lists."""

from typing import Annotated, Literal, TypedDict

from msgspec import Struct
from msgspec.structs import asdict

from ...service.results import Result
from .fields import Address, Body, Limit, NewRating, Order, ProfileName, Scorer, Variety, doc
from .routing import library, route


class ProfileList(Struct):
    limit: Limit = 20
    scorer: Scorer | None = None
    order: Order | None = None
    variety: Variety = True
    cursor: Annotated[str, doc("An earlier result's `next`. With it, only `limit` applies.")] | None = None


class ListRequest(Body):
    ratings: Annotated[list[NewRating], doc("Oldest first.")]
    limit: Limit = 20
    scorer: Scorer | None = None
    order: Order | None = None
    variety: Variety = True


class RelatedList(Struct):
    url: Address
    limit: Limit = 20
    order: Order | None = None


class Tweak(Body):
    url: Address
    how: Literal[
        "like", "shorter", "longer", "newer", "elsewhere", "site", "author", "with", "without", "over", "closer"
    ]
    value: (
        Annotated[str, doc("A site for `site`, a word for `with` or `without`, an address for `over` or `closer`.")]
        | None
    ) = None
    order: Order | None = None


class Expression(Body):
    order: Order


class Preference(TypedDict):
    order: Annotated[str, doc("The expression, to pass as `order`.")]
    words: Annotated[list[str], doc("Its parts in plain words, the one that matters most first.")]


@route("GET", "/profiles/<name>/recommendations")
def recommend(name: ProfileName, query: ProfileList) -> Result:
    """A profile's list.

    Until the profile has three likes, `ready` is false and `items` holds pages to rate. `order` comes ahead of the
    profile's saved preference.
    """
    return library().profile(name).recommend(**asdict(query))


@route("POST", "/recommendations")
def recommend_for_ratings(body: ListRequest) -> Result:
    """A list for the ratings given.

    One like is enough, and nothing is stored. Of two ratings of one address, the later counts.
    """
    ratings: dict[str, int] = {}
    for rated in body.ratings:
        ratings.pop(rated.url, None)  # So that the later one also takes the later place.
        ratings[rated.url] = rated.rating
    return library().recommend(ratings, limit=body.limit, scorer=body.scorer, order=body.order, variety=body.variety)


@route("GET", "/related")
def related(query: RelatedList) -> Result:
    """The pages most like one page."""
    return library().related(query.url, limit=query.limit, order=query.order)


@route("GET", "/profiles/<name>/related")
def related_for_profile(name: ProfileName, query: RelatedList) -> Result:
    """The pages most like one page, without those that a profile has rated, read, muted or hidden."""
    return library().profile(name).related(query.url, limit=query.limit, order=query.order)


@route("POST", "/tweaks")
def tweak(body: Tweak) -> Preference:
    """The expression for "like this page, but ...".

    It goes ahead of the tweaks already in `order`. Nothing is stored: pass it as `order` when you ask for a list.
    """
    order = library().tweak(body.url, body.how, body.value, order=body.order)
    return _preference(library().pages.check_order(order))


@route("POST", "/tweaks/undo")
def undo_tweak(body: Expression) -> Preference:
    """An expression without its latest tweak."""
    return _preference(library().undo_tweak(body.order))


@route("GET", "/order")
def describe_order(query: Expression) -> Preference:
    """Check an expression, and put it in plain words."""
    return _preference(library().pages.check_order(query.order))


def _preference(order: str) -> Preference:
    return {"order": order, "words": library().describe_order(order) if order else []}
