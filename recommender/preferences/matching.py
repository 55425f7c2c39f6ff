"""The pages that a word, a site or an author stands for. Mutes and wishes both ask here."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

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
            sites = [value for kind, value in named if kind == "site" or (kind == "word" and _ADDRESS.fullmatch(value))]
            searched = tuple(pair for pair in named if pair[0] != "site")
            mask = _on_sites(db, snapshot, sites) | _holding(db, snapshot, searched)
            _keep(kept, key, mask)
    return mask


def _holding(db: Database, snapshot: Snapshot, named: Named) -> np.ndarray:
    """The pages with any of the words or authors. A repeat searches only from the oldest page changed since."""
    key = _holding, named, has_backlog(db)
    head, by_id = snapshot.inherited.get(key, (0, np.zeros(1, bool)))
    if len(changed := snapshot.ids[snapshot.column("seq") > head]):
        first = int(changed[0])
        finder = Finder(db, first)
        found = [
            numbers(finder.holding(term) if kind == "word" else finder.written_by(term))
            for kind, value in named
            if (term := term_of(value)).words
        ]
        ids = np.concatenate([np.flatnonzero(by_id[:first]), *found])
        by_id = np.zeros(ids.max(initial=0) + 2, bool)  # The last is False, and answers for all higher ids.
        by_id[ids] = True
        _keep(snapshot.inherited, key, (snapshot.head, by_id))
    return by_id.take(snapshot.ids, mode="clip")


def _keep(kept: dict[Any, Any], key: object, value: object) -> None:
    if len(kept) >= _MASKS_KEPT and key not in kept:
        kept.clear()
    kept[key] = value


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
