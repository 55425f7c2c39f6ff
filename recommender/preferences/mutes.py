"""Mutes, the only hard filter."""

import numpy as np

from ...store.database import Database
from ..index.snapshot import Snapshot
from .matching import Named, pages_matching

Mutes = Named


def drop_muted(db: Database, snapshot: Snapshot, mutes: Mutes, candidates: np.ndarray) -> int:
    """Take the muted pages out of a mask, and say how many it lost."""
    if not mutes:
        return 0
    dropped = pages_matching(db, snapshot, mutes) & candidates
    candidates &= ~dropped
    return int(np.count_nonzero(dropped))
