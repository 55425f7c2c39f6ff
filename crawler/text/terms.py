"""Choosing a page's keywords and terms from its records."""

import numpy as np

from ...common.features import COLUMNS, KEYWORDS, PAIR, TERMS
from .hashing import chain
from .lexicon import Lexicon, Records


def keywords(records: Records, lexicon: Lexicon) -> tuple[dict[str, int], list[str]]:
    records = records[records["entry"] >= 0]
    _, first, counts = np.unique(records["hash"], return_index=True, return_counts=True)
    ranked = sorted(
        zip(
            (-counts).tolist(),
            [lexicon.stems[e] for e in records["entry"][first].tolist()],
            records["entry"][first].tolist(),
            strict=True,
        )
    )[:KEYWORDS]
    return {stem: -count for count, stem, _ in ranked}, [lexicon.words[entry] for *_, entry in ranked]


def terms(records: Records, lexicon: Lexicon) -> tuple[bytes, bytes, list[str]]:
    at = np.flatnonzero(records["entry"] >= 0)
    left = at[:-1][np.diff(at) == 1]
    hashes = records["hash"]
    values = np.concatenate([hashes[at] >> 33, chain(hashes[left], hashes[left + 1]) >> 33 | PAIR]).astype("<u4")
    _, first, counts = np.unique(values % COLUMNS, return_index=True, return_counts=True)
    best = np.lexsort((first, -counts))[:TERMS]
    places = np.concatenate([at, left])[first[best]].tolist()
    entries = records["entry"].tolist()
    words = [
        " ".join(lexicon.words[entry] for entry in entries[place : place + 1 + (value >= PAIR)])
        for place, value in zip(places, values[first[best]].tolist(), strict=True)
    ]
    return values[first[best]].tobytes(), counts[best].clip(max=255).astype(np.uint8).tobytes(), words
