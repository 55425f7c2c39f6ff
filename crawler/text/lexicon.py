"""Reading a text through a cache, so that each word is cut out, stemmed and hashed only once."""

from hashlib import blake2b
from itertools import chain

from .embedding import specificity
from .stopwords import is_stop_word
from .words import BREAK, LONGEST_WORD, Piece, pieces, stem_of

MOST_REMEMBERED = 250_000
"""When the lexicons together hold more entries than this, they are all forgotten."""


class Stem(str):
    """A stem that remembers the word it came from. That of a stop word, a number or punctuation is empty.

    It equals the stem of the word's other forms, so a Counter adds them all up and keeps the first as its key.
    """

    __slots__ = ("code", "digest", "specificity", "spelling", "word")
    word: str
    digest: bytes
    """A four-byte hash of the stem, or of the word if the stem is empty. Punctuation has none."""
    code: int
    """The digest as a number."""
    spelling: str
    """The word in lower case."""
    specificity: float
    """0 until `weigh` is called, as most rare words never come near to being a page's term."""

    def weigh(self) -> float:
        self.specificity = specificity(self.spelling)
        return self.specificity


class Lexicon(dict[str, tuple[Stem, ...]]):
    """Each space-separated chunk of text met so far in one language. Threads may share one: entries never change."""

    def __init__(self, language: str, other: str | None) -> None:
        self._language = language
        self._other = other
        self._stems: dict[Piece, Stem] = {}

    def read(self, chunks: list[str]) -> list[Stem]:
        """The stems of a split text, in order, empty ones included."""
        return list(chain.from_iterable(map(self.__getitem__, chunks)))

    def size(self) -> int:
        """How many chunks and pieces are remembered."""
        return len(self) + len(self._stems)

    def __missing__(self, chunk: str) -> tuple[Stem, ...]:
        known = self._stems
        if chunk[-1] in ",.;)?!" and len(chunk) > 2 and chunk.isascii() and chunk[:-1].isalpha():
            stems = self[chunk[:-1]] + self["."]  # The commonest kind of new chunk, and its word is often known.
        else:
            stems = tuple([known[one] if one in known else self._learn(one) for one in [*pieces(chunk)] or [BREAK]])
        if len(chunk) <= LONGEST_WORD:
            self[chunk] = stems
        return stems

    def _learn(self, piece: Piece) -> Stem:
        shown, word = piece
        stem = Stem("" if self._other and is_stop_word(word, self._other) else stem_of(word, self._language))
        stem.word, stem.spelling = piece
        stem.digest = blake2b((stem or shown).encode(), digest_size=4).digest() if shown else b""
        stem.code = int.from_bytes(stem.digest, "little")
        stem.specificity = 0 if self._language == "en" else 1
        if len(shown) <= LONGEST_WORD:
            self._stems[piece] = stem
        return stem


_lexicons: dict[tuple[str, str | None], Lexicon] = {}


def lexicon_for(language: str, other: str | None) -> Lexicon:
    """The shared lexicon of a language, which drops the stop words of `other` as well.

    One that is forgotten stays valid for any thread still using it.
    """
    if sum(map(Lexicon.size, list(_lexicons.values()))) > MOST_REMEMBERED:
        _lexicons.clear()
    if (lexicon := _lexicons.get((language, other))) is None:
        lexicon = _lexicons[language, other] = Lexicon(language, other)
    return lexicon
