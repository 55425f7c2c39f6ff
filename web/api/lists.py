"""Lists."""

from typing import Annotated, Any, Literal

from msgspec import Struct
from msgspec.structs import asdict

from . import shapes
from .fields import Address, Body, Limit, NewRating, Order, ProfileName, Scorer, Variety
from .routing import library, route
from .shapes import said


class ProfileList(Struct):
    limit: Limit = 20
    scorer: Scorer | None = None
    order: Order | None = None
    variety: Variety = True
    cursor: Annotated[str, said("An earlier result's `next`. With it, only `limit` applies.")] | None = None


class ListRequest(Body):
    ratings: Annotated[list[NewRating], said("Oldest first.")]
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
    how: Literal["like", "shorter", "longer", "newer", "elsewhere", "site", "with", "without", "over", "closer"]
    value: (
        Annotated[str, said("A site for `site`, a word for `with` or `without`, an address for `over` or `closer`.")]
        | None
    ) = None
    order: Order | None = None


class Expression(Body):
    order: Order


@route("GET", "/profiles/<name>/recommendations", shapes.Result)
def recommend(name: ProfileName, query: ProfileList) -> dict[str, Any]:
    """A profile's list.

    Until the profile has three likes, `ready` is false and `items` holds pages to rate. `order` comes ahead of the
    profile's saved preference.
    """
    return library().profile(name).recommend(**asdict(query)).to_json()


@route("POST", "/recommendations", shapes.Result)
def recommend_for_ratings(body: ListRequest) -> dict[str, Any]:
    """A list for the ratings given.

    One like is enough, and nothing is stored. Of two ratings of one address, the later counts.
    """
    ratings: dict[str, int] = {}
    for rated in body.ratings:
        ratings.pop(rated.url, None)  # So that the later one also takes the later place.
        ratings[rated.url] = rated.rating
    result = library().recommend(ratings, limit=body.limit, scorer=body.scorer, order=body.order, variety=body.variety)
    return result.to_json()


@route("GET", "/related", shapes.Result)
def related(query: RelatedList) -> dict[str, Any]:
    """The pages most like one page."""
    return library().related(query.url, limit=query.limit, order=query.order).to_json()


@route("GET", "/profiles/<name>/related", shapes.Result)
def related_for_profile(name: ProfileName, query: RelatedList) -> dict[str, Any]:
    """The pages most like one page, without those that a profile has muted or hidden."""
    return library().profile(name).related(query.url, limit=query.limit, order=query.order).to_json()


@route("POST", "/tweaks", shapes.Preference)
def tweak(body: Tweak) -> shapes.Preference:
    """The expression for "like this page, but ...".

    It goes ahead of the tweaks already in `order`. Nothing is stored: pass it as `order` when you ask for a list.
    """
    order = library().tweak(body.url, body.how, body.value, order=body.order)
    return _preference(library().pages.check_order(order))


@route("POST", "/tweaks/undo", shapes.Preference)
def undo_tweak(body: Expression) -> shapes.Preference:
    """An expression without its latest tweak."""
    return _preference(library().undo_tweak(body.order))


@route("GET", "/order", shapes.Preference)
def describe_order(query: Expression) -> shapes.Preference:
    """Check an expression, and put it in plain words."""
    return _preference(library().pages.check_order(query.order))


def _preference(order: str) -> shapes.Preference:
    return {"order": order, "words": library().describe_order(order) if order else []}
