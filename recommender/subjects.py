"""The subjects in a phrase that a newcomer typed, and the pages that are about each."""

import re

import numpy as np

from ..common.features import PAIR
from ..content.text import extract_features
from .index.block import Block
from .index.snapshot import Snapshot
from .scoring.spaces import EMBEDDING_SHARE, TermSpace

MOST_SUBJECTS = 12

_BETWEEN = re.compile(r"[,;\n，、；]|\s(?:and|or|&|/)\s", re.IGNORECASE)
_CLOSE, _RELATED = 0.35, 0.15
"""The cosines of embeddings from which a page is about a subject: without its words, and with most of them."""


def subjects_in(phrase: str) -> list[str]:
    parts = (part.strip(" .\t") for part in _BETWEEN.split(phrase))
    return list(dict.fromkeys(filter(None, parts)))[:MOST_SUBJECTS]


def match_subject(snapshot: Snapshot, subject: str) -> np.ndarray:
    """Every page's similarity to a subject, or 0 for one that is not about it."""
    space, features = snapshot.derived(TermSpace), extract_features(subject, "")
    text = Block.of_text(features)
    centroid = space.vectors_of(text).summed(np.ones(1))
    scores = space.scan(centroid)
    cosines = space.scan(centroid._replace(terms=np.zeros_like(centroid.terms))) / space.prior / EMBEDDING_SHARE

    stems = np.flatnonzero(np.frombuffer(features.terms, "<u4") < PAIR)
    held = snapshot.scan(lambda block: np.isin(block.columns, text.columns[0, stems]).sum(axis=1))
    embedded = snapshot.scan(lambda block: block.embedding_squares > 0) & text.embedding.any()
    by_words = (held > len(stems) / 2) & ((cosines >= _RELATED) | ~embedded)
    return np.where((cosines >= _CLOSE) | by_words, scores.clip(min=1e-6), 0)
