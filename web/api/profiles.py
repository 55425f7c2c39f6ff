"""Profiles."""

import dataclasses
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import asdict

from ...service.profiles import Profile
from . import shapes
from .fields import Body, ProfileName, Scorer
from .routing import library, route
from .shapes import said


class NewProfile(Body):
    name: Annotated[str, Meta(description="Up to 64 letters, digits, spaces, dots or hyphens.", examples=["work"])]


class Settings(Body):
    scorer: Scorer | None = None
    preference: Annotated[str, said("An order expression for every list. Empty clears it.")] | None = None
    latest_three: Annotated[bool, said("`classic` uses at most three of the top-rated pages.")] | None = None
    phrase: Annotated[str, said("What the profile is about, in a few words. Empty clears it.")] | None = None


class MuteChoice(Body):
    kind: Literal["word", "site"]
    value: Annotated[str, Meta(description="A word or phrase, or a site with its subdomains.", examples=["crypto"])]


@route("GET", "/profiles", shapes.Listing[shapes.Profile])
def list_profiles() -> dict[str, Any]:
    """Your profiles. Each account has its own, and its own `default`."""
    return {"items": [_summary(library().profile(name)) for name in library().profiles.names()]}


@route("POST", "/profiles", shapes.Profile, 201)
def add_profile(body: NewProfile) -> dict[str, Any]:
    """Create a profile."""
    return _summary(library().profiles.add(body.name))


@route("GET", "/profiles/<name>", shapes.Profile)
def get_profile(name: ProfileName) -> dict[str, Any]:
    """A profile's progress and settings."""
    return _summary(library().profile(name))


@route("PATCH", "/profiles/<name>", shapes.Profile)
def configure_profile(name: ProfileName, body: Settings) -> dict[str, Any]:
    """Change the settings that are given."""
    profile = library().profile(name)
    profile.configure(**asdict(body))
    return _summary(profile)


@route("DELETE", "/profiles/<name>")
def remove_profile(name: ProfileName) -> None:
    """Delete a profile with all of its ratings."""
    library().profiles.remove(name)


@route("GET", "/profiles/<name>/mutes", shapes.Listing[shapes.Mute])
def list_mutes(name: ProfileName) -> dict[str, Any]:
    """The words and sites kept out of a profile's lists."""
    return {"items": [{"kind": kind, "value": value} for kind, value in library().profile(name).mutes()]}


@route("PUT", "/profiles/<name>/mutes")
def mute(name: ProfileName, body: MuteChoice) -> None:
    """Mute a word or a site."""
    library().profile(name).mute(body.kind, body.value)


@route("DELETE", "/profiles/<name>/mutes")
def unmute(name: ProfileName, query: MuteChoice) -> None:
    """Remove a mute."""
    library().profile(name).mute(query.kind, query.value, on=False)


@route("GET", "/profiles/<name>/taste", shapes.Taste)
def taste(name: ProfileName) -> dict[str, Any]:
    """A profile's interests, and its strongest liked and disliked words."""
    return library().profile(name).taste().to_json()


@route("GET", "/profiles/<name>/evaluation", shapes.Evaluation)
def evaluate(name: ProfileName) -> dict[str, Any]:
    """How well each scorer predicts the profile's own ratings when they are held out."""
    return library().profile(name).evaluate().to_json()


def _summary(profile: Profile) -> dict[str, Any]:
    likes, ratings = profile.likes(), sum(profile.count_by_stars().values())
    progress = {"name": profile.name, "ready": not profile.likes_needed(), "likes": likes, "ratings": ratings}
    return progress | dataclasses.asdict(profile.settings())
