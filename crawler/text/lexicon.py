"""Reading a text through a cache, so that each word is cut out, stemmed, hashed and tokenised only once."""

from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

from .embedding import specificity, tokens_of
from .words import LONGEST_WORD, Piece, pieces, stem_of

MOST_REMEMBERED = 200_000
"""When the lexicons together hold more entries than this, they are all forgotten."""


class Stem(str):
    """A stem that remembers one word that it came from.

    It equals any other spelling of the stem, so a Counter adds them all up and keeps the first as its key.
    """

    __slots__ = ("code", "specificity", "word")
    word: str
    code: int
    specificity: float


class Passage(NamedTuple):
    """Some text, in the three forms that describe it."""

    stems: tuple[Stem | None, ...]
    """None stands for whatever parts two stems: a stop word, a number or punctuation."""

    hashes: bytes
    """A little-endian uint32 for every word, stop words and numbers included."""

    tokens: bytes
    """What to embed. Empty unless the language is English."""


_NOTHING = Passage((), b"", b"")


class Lexicon(dict[str, Passage]):
    """Each space-separated chunk of text met so far in one language. Threads may share one: entries never change."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._pieces: dict[Piece, tuple[Stem | None, bytes]] = {("", ""): (None, b"")}

    def read(self, chunks: list[str]) -> Passage:
        """The passage that these chunks make, in order."""
        if not chunks:
            return _NOTHING
        stems, hashes, tokens = zip(*map(self.__getitem__, chunks), strict=True)
        return Passage(tuple(chain.from_iterable(stems)), b"".join(hashes), b"".join(tokens))

    def size(self) -> int:
        """How many chunks and pieces are remembered."""
        return len(self) + len(self._pieces)

    def __missing__(self, chunk: str) -> Passage:
        known = [self._pieces.get(piece) or self._learn(piece) for piece in pieces(chunk)]
        stems, hashes = zip(*known or [(None, b"")], strict=True)
        is_short = len(chunk) <= LONGEST_WORD
        passage = Passage(stems, b"".join(hashes), tokens_of(chunk) if is_short and self._language == "en" else b"")
        if is_short:
            self[chunk] = passage
        return passage

    def _learn(self, piece: Piece) -> tuple[Stem | None, bytes]:
        shown, word = piece
        stem = Stem(stem_of(word, self._language))
        digest = blake2b((stem or shown).encode(), digest_size=4).digest()
        if stem:
            stem.word, stem.code = shown, int.from_bytes(digest, "little")
            stem.specificity = specificity(word) if self._language == "en" else 1
        learned = stem or None, digest
        if len(shown) <= LONGEST_WORD:
            self._pieces[piece] = learned
        return learned


_lexicons: dict[str, Lexicon] = {}


def lexicon_for(language: str) -> Lexicon:
    """The shared lexicon of a language. One that is forgotten stays valid for any thread still using it."""
    if sum(map(Lexicon.size, list(_lexicons.values()))) > MOST_REMEMBERED:
        _lexicons.clear()
    if (lexicon := _lexicons.get(language)) is None:
        lexicon = _lexicons[language] = Lexicon(language)
    return lexicon
