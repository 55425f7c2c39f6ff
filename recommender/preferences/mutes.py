"""Mutes, the only hard filter."""

import numpy as np

from ...store import interning, search
from ...store.database import Database
from ..index.index import numbers
from ..index.snapshot import Snapshot

_MASKS_KEPT = 32

Mutes = tuple[tuple[str, str], ...]


def drop_muted(db: Database, snapshot: Snapshot, mutes: Mutes, candidates: np.ndarray) -> int:
    """Take the muted pages out of a mask, and say how many it lost."""
    if not mutes:
        return 0
    dropped = _muted(db, snapshot, mutes) & candidates
    candidates &= ~dropped
    return int(dropped.sum())


def _muted(db: Database, snapshot: Snapshot, mutes: Mutes) -> np.ndarray:
    """The pages that hold a muted word or phrase anywhere, or are on a muted site or its subdomains."""
    kept = snapshot.derived(_masks)
    mask = kept.get(mutes)
    if mask is None:
        words, sites = ([value for kind, value in mutes if kind == wanted] for wanted in ("word", "site"))
        mask = snapshot.mask_of(numbers(search.containing(db, words)) if words else [])
        if sites:
            endings = tuple(f".{site}" for site in sites)
            known = interning.names_of(db, snapshot.derived(_sites))
            under = [number for number, site in known.items() if f".{site}".endswith(endings)]
            mask |= np.isin(snapshot.column("site"), under)
        if len(kept) >= _MASKS_KEPT:
            kept.clear()
        kept[mutes] = mask
    return mask


def _masks(snapshot: Snapshot) -> dict[Mutes, np.ndarray]:
    return {}


def _sites(snapshot: Snapshot) -> list[int]:
    return np.flatnonzero(np.bincount(snapshot.column("site"))).tolist()
