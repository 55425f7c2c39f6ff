"""The pages that a word, a site or an author stands for. Mutes and wishes both ask here."""

import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from ...common.addresses import site_named
from ...common.errors import BadInput
from ...common.words import term_of
from ...store import interning
from ...store.database import Database
from ...store.search import Finder
from ...store.search_index import has_backlog
from ..index.index import numbers
from ..index.snapshot import Snapshot

Named = tuple[tuple[str, str], ...]
"""Pairs of a kind (`word`, `site` or `author`) and a value."""

_MASKS_KEPT = 64
_ADDRESS = re.compile(r"(https?://)?([\w-]+\.)+[^\W\d]{2,}/?")


def pages_matching(db: Database, snapshot: Snapshot, named: Named) -> np.ndarray:
    """A mask of the pages that match any of the pairs. It is shared, and must not be changed.

    A word that is written like a site's address also stands for that site.
    """
    with db.read():
        kept, key = snapshot.derived(_masks), (named, has_backlog(db))
        if (mask := kept.get(key)) is None:
            finder = Finder(db)
            sites = [value for kind, value in named if kind == "site" or (kind == "word" and _ADDRESS.fullmatch(value))]
            mask = _on_sites(db, snapshot, sites)
            for kind, value in named:
                if kind != "site" and (term := term_of(value)).words:
                    mask |= snapshot.mask_of(
                        numbers(finder.holding(term) if kind == "word" else finder.written_by(term))
                    )
            if len(kept) >= _MASKS_KEPT:
                kept.clear()
            kept[key] = mask
    return mask


def site_names(db: Database, snapshot: Snapshot, among: np.ndarray | slice = slice(None)) -> dict[int, str]:
    """The sites of some pages, by their numbers."""
    return interning.names_of(db, np.flatnonzero(np.bincount(snapshot.column("site")[among])).tolist())


def names_for(site: str) -> list[str]:
    """The names that stand for a site: its own, those of the domains above it, and each word between its dots."""
    labels = site.split(".")
    return [*labels, *(".".join(labels[start:]) for start in range(len(labels) - 1))]


def _on_sites(db: Database, snapshot: Snapshot, typed: Iterable[str]) -> np.ndarray:
    names = set()
    for text in typed:
        with suppress(BadInput):
            names.add(site_named(text))
    if not names:
        return np.zeros(len(snapshot), bool)
    under = [number for number, site in site_names(db, snapshot).items() if not names.isdisjoint(names_for(site))]
    return np.isin(snapshot.column("site"), under)


def _masks(snapshot: Snapshot) -> dict[tuple[Named, bool], np.ndarray]:
    return {}
