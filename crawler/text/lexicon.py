"""Text as an array with one record a word, so that all later work is done by NumPy.

Each space-separated chunk of text is cut up, stemmed, hashed and tokenised once, and its records are kept as bytes.
Reading a page is then a split, a look-up and a join.
"""

import struct
from hashlib import blake2b
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from .embedding import token_ids
from .words import LONGEST_WORD, Piece, pieces, stem_of

MOST_REMEMBERED = 200_000
"""When the lexicons together hold more entries than this, they are all forgotten."""

_TOKENS = 6
_PACKED = struct.Struct(f"<Qi{_TOKENS}H")
_PADDING = [0] * _TOKENS

RECORD = np.dtype([("hash", "<u8"), ("entry", "<i4"), ("tokens", "<u2", _TOKENS)])
"""`hash` is that of the stem, or of a stop word itself, and 0 for punctuation. `entry` is -1 unless there is a stem."""

Records = NDArray[np.void]


class Lexicon(dict[str, bytes]):
    """The records of each chunk met so far in one language. A record's `entry` indexes `words` and `stems`."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.words: list[str] = []
        self.stems: list[str] = []
        self._records: dict[Piece, bytes] = {}
        self._lock = Lock()

    def read(self, chunks: list[str]) -> Records:
        """The records of a split text, in order."""
        return np.frombuffer(b"".join(map(self.__getitem__, chunks)), RECORD)

    def size(self) -> int:
        """How many chunks and pieces are remembered."""
        return len(self) + len(self._records)

    def __missing__(self, chunk: str) -> bytes:
        records = b"".join([self._records.get(piece) or self._learn(piece) for piece in pieces(chunk)])
        if len(chunk) <= LONGEST_WORD:
            self[chunk] = records
        return records

    def _learn(self, piece: Piece) -> bytes:
        stem = stem_of(piece.key, self.language)
        entry, tokens = -1, []
        if stem:
            with self._lock:
                entry = len(self.words)
                self.words.append(piece.word)
                self.stems.append(stem)
            if self.language == "en":
                tokens = token_ids(piece.word)
        record = _PACKED.pack(_hash(stem or piece.word), entry, *(tokens + _PADDING)[:_TOKENS])
        if len(piece.word) <= LONGEST_WORD:
            self._records[piece] = record
        return record


_lexicons: dict[str, Lexicon] = {}


def lexicon_for(language: str) -> Lexicon:
    """The shared lexicon of a language. One that is forgotten stays valid for any thread still using it."""
    if sum(lexicon.size() for lexicon in list(_lexicons.values())) > MOST_REMEMBERED:
        _lexicons.clear()
    if (lexicon := _lexicons.get(language)) is None:
        lexicon = _lexicons[language] = Lexicon(language)
    return lexicon


def _hash(text: str) -> int:
    if not text:
        return 0
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), "little")
