"""Reading what a person asks to mute, and listing what a mute hides."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ...common.errors import BadInput
from ...common.records import Page
from ...common.shapes import Shaped
from ...common.words import split_typed
from ...profile.validation import check_mute, check_phrase
from ...recommender.preferences.matching import names_for, pages_matching, site_names
from ...store import page_queries
from ..context import Context, check_window

Pairs = Collection[tuple[str, str]]
"""Mutes, each as its kind and value."""


@dataclass(frozen=True, slots=True)
class Muted(Shaped):
    """Some of the pages that mutes hide, the latest found first, and how many there are."""

    items: list[Page]
    total: int


def values_in(context: Context, kind: str, text: str, known: Pairs, on: bool) -> list[str]:
    """The mutes that typed text names, as they are stored. One of the `known` ones is never cut at its commas."""
    text = check_phrase(text)
    if (kind, text) in known:
        return [text]
    values = [check_mute(kind, item) for item in split_typed(kind, text) or [text]]
    if kind == "site" and on:
        _check_site_names(context, [value for value in values if "." not in value])
    authors = {name.casefold(): name for its_kind, name in known if its_kind == kind == "author"}
    return [authors.get(value.casefold(), value) for value in dict.fromkeys(values)]


def _check_site_names(context: Context, names: list[str]) -> None:
    """A name with no dot that is part of no known site is more likely a slip than a site to come."""
    if not names:
        return
    snapshot = context.index.snapshot()
    sites = sorted(site_names(context.db, snapshot, snapshot.recommendable_to(context.account)).values())
    for name in names:
        if not any(name in names_for(site) for site in sites):
            near = [site for site in sites if name in site] or difflib.get_close_matches(name, sites)
            advice = f"did you mean {' or '.join(near[:3])}?" if near else "give its address, such as example.org"
            raise BadInput(f"No site in the library is called {name[:80]!r}; {advice}")


def hidden_by(context: Context, known: Pairs, asked: Pairs | None, limit: int, offset: int) -> Muted:
    """What the `asked` mutes hide or would hide; or else what all of the `known` ones do."""
    check_window(limit, offset)
    read = ((kind, value) for kind, text in asked or () for value in values_in(context, kind, text, known, on=False))
    mutes = tuple(known if asked is None else read)
    snapshot = context.index.snapshot()
    ids = snapshot.ids[pages_matching(context.db, snapshot, mutes) & snapshot.recommendable_to(context.account)]
    shown = np.flip(ids)[offset : offset + limit].tolist()
    return Muted(list(page_queries.by_id(context.db, shown).values()), len(ids))
