"""Wishes for and against typed words, sites and authors."""

from collections.abc import Sequence

from ...common.addresses import site_named
from ...common.errors import BadInput, TooLarge
from ..orders import FO, And, Has, Or

MAX_TERMS = 20

ATTRIBUTES = {"word": "text", "site": "site", "author": "authors"}


def having(kind: str, values: Sequence[str]) -> FO:
    """Pages with any of the words, from any of the sites, or by any of the authors."""
    parts = _each(kind, values)
    return FO(Or(tuple(parts)) if len(parts) > 1 else parts[0])


def lacking(kind: str, values: Sequence[str]) -> FO:
    """Pages with none of them."""
    parts = [~part for part in _each(kind, values)]
    return FO(And(tuple(parts)) if len(parts) > 1 else parts[0])


def _each(kind: str, values: Sequence[str]) -> list[Has]:
    if not values:
        raise BadInput(f"That names no {kind}: it needs at least one letter or digit")
    if len(values) > MAX_TERMS:
        raise TooLarge(f"A wish may name at most {MAX_TERMS} {kind}s")
    members = map(site_named, values) if kind == "site" else values
    return [Has(ATTRIBUTES[kind], member) for member in dict.fromkeys(members)]
