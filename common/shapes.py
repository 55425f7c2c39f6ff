"""A result's JSON shape, declared once on its dataclass. Both `to_json` and the OpenAPI document follow from it."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple, get_type_hints

from .dates import iso


@dataclass(frozen=True)
class Json:
    """How a member appears in JSON, written as `Annotated[type, Json(...)]`.

    Every field of a `Shaped` dataclass appears unless it says otherwise. A property appears only if it has this mark.
    """

    description: str = ""
    name: str = ""
    """Its key, if that differs from the member's name."""
    omit: bool = False
    inline: bool = False
    """Its own members stand in its place."""
    optional: bool = False
    """It is left out when it is None."""


OMIT = Json(omit=True)


class Member(NamedTuple):
    attribute: str
    key: str
    type: Any
    json: Json


class Shaped:
    """A dataclass that the API and `--json` can print."""

    __slots__ = ()

    def to_json(self) -> dict[str, Any]:
        shape: dict[str, Any] = {}
        for attribute, key, _, json in members(type(self)):
            value = getattr(self, attribute)
            if json.inline:
                shape |= value.to_json()
            elif value is not None or not json.optional:
                shape[key] = to_json(value)
        return shape


def to_json(value: Any) -> Any:
    """Plain values, with times in ISO 8601 and named tuples as objects."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Shaped):
        return value.to_json()
    if isinstance(value, datetime):
        return iso(value)
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: to_json(part) for key, part in value.items()}
    return list(map(to_json, value)) if isinstance(value, list | tuple) else value


@cache
def members(shaped: type) -> tuple[Member, ...]:
    return tuple(member for member in _members(shaped) if not member.json.omit)


def _members(shaped: type) -> Iterator[Member]:
    hints = get_type_hints(shaped, include_extras=True)
    for field in fields(shaped):
        yield _member(field.name, hints[field.name], Json())
    for name, value in vars(shaped).items():
        if isinstance(value, property):
            yield _member(name, get_type_hints(value.fget, include_extras=True).get("return"), OMIT)


def _member(attribute: str, hint: Any, default: Json) -> Member:
    json = next((mark for mark in getattr(hint, "__metadata__", ()) if isinstance(mark, Json)), None)
    return Member(attribute, (json and json.name) or attribute, hint.__origin__ if json else hint, json or default)
