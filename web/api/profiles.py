"""Profiles."""

from dataclasses import dataclass
from typing import Annotated, Literal, TypedDict

from msgspec import Meta
from msgspec.structs import asdict

from ...common.records import Settings
from ...common.shapes import Json, Shaped
from ...service.preferences.mutes import Muted
from ...service.profiles import Profile
from ...service.results import Evaluation, Taste
from .fields import Body, ProfileName, Scorer, Window, doc
from .routing import Listing, library, listing, route


class NewProfile(Body):
    name: Annotated[str, Meta(description="Up to 64 letters, digits, spaces, dots or hyphens.", examples=["work"])]


class SettingsChange(Body):
    scorer: Scorer | None = None
    preference: Annotated[str, doc("An order expression for every list. Empty clears it.")] | None = None
    latest_three: Annotated[bool, doc("`classic` uses at most three of the top-rated pages.")] | None = None
    phrase: Annotated[str, doc("What the profile is about, in a few words. Empty clears it.")] | None = None
    learn_from_reading: Annotated[bool, doc("Whether seen and opened cards are noted and learnt from.")] | None = None


class MuteChoice(Body):
    kind: Literal["word", "site", "author"]
    value: Annotated[
        str, Meta(description="A word, phrase, site or name. Commas separate several.", examples=["crypto"])
    ]


class MutedChoice(Window):
    kind: Literal["word", "site", "author"] = "word"
    value: Annotated[str, doc("One mute, set or not. Without it, all of the profile's.")] | None = None


@dataclass(frozen=True)
class ProfileSummary(Shaped):
    name: str
    ready: Annotated[bool, Json("Whether it has the three likes that a list needs.")]
    likes: int
    ratings: int
    settings: Annotated[Settings, Json(inline=True)]


class Mute(TypedDict):
    kind: Annotated[str, doc("`word`, `site` or `author`.")]
    value: str


@route("GET", "/profiles")
def list_profiles() -> Listing[ProfileSummary]:
    """Your profiles. Each account has its own, and its own `default`."""
    return {"items": [_summary(library().profile(name)) for name in library().profiles.names()]}


@route("POST", "/profiles", 201)
def add_profile(body: NewProfile) -> ProfileSummary:
    """Create a profile."""
    return _summary(library().profiles.add(body.name))


@route("GET", "/profiles/<name>")
def get_profile(name: ProfileName) -> ProfileSummary:
    """A profile's progress and settings."""
    return _summary(library().profile(name))


@route("PATCH", "/profiles/<name>")
def configure_profile(name: ProfileName, body: SettingsChange) -> ProfileSummary:
    """Change the settings that are given."""
    profile = library().profile(name)
    profile.configure(**asdict(body))
    return _summary(profile)


@route("DELETE", "/profiles/<name>")
def remove_profile(name: ProfileName) -> None:
    """Delete a profile with all of its ratings."""
    library().profiles.remove(name)


@route("GET", "/profiles/<name>/mutes")
def list_mutes(name: ProfileName) -> Listing[Mute]:
    """The words, sites and authors kept out of a profile's lists."""
    return listing(Mute(kind=kind, value=value) for kind, value in library().profile(name).mutes())


@route("GET", "/profiles/<name>/muted")
def list_muted(name: ProfileName, query: MutedChoice) -> Muted:
    """The pages that mutes hide."""
    mutes = [(query.kind, query.value)] if query.value else None
    return library().profile(name).muted(mutes, limit=query.limit, offset=query.offset)


@route("PUT", "/profiles/<name>/mutes")
def mute(name: ProfileName, body: MuteChoice) -> None:
    """Mute a word, a site or an author."""
    library().profile(name).mute(body.kind, body.value)


@route("DELETE", "/profiles/<name>/mutes")
def unmute(name: ProfileName, query: MuteChoice) -> None:
    """Remove a mute."""
    library().profile(name).mute(query.kind, query.value, on=False)


@route("GET", "/profiles/<name>/taste")
def taste(name: ProfileName) -> Taste:
    """A profile's interests, and its strongest liked and disliked words."""
    return library().profile(name).taste()


@route("GET", "/profiles/<name>/evaluation")
def evaluate(name: ProfileName) -> Evaluation:
    """How well each scorer predicts the profile's own ratings when they are held out, and its daily reading."""
    return library().profile(name).evaluate()


def _summary(profile: Profile) -> ProfileSummary:
    ratings = sum(profile.count_by_stars().values())
    return ProfileSummary(profile.name, not profile.likes_needed(), profile.likes(), ratings, profile.settings())
