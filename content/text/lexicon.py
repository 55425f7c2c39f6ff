"""A cache from words to integer ids, so that each word is tokenised, stemmed and hashed only once."""

import weakref
from array import array
from collections.abc import Generator
from contextlib import contextmanager
from hashlib import blake2b

import numpy as np

from .embedding import specificity
from .stopwords import is_stop_word
from .tokenize import BREAK, LONGEST_WORD, Piece, as_word, pieces, stem_of

MOST_REMEMBERED = 250_000
"""A vocabulary that has more entries than this is forgotten."""

MARK = bytes(4)
"""Word 0, which stands for any punctuation."""

_AROUND_WORDS = ',.;:()[]?!"*“”«»'


class Vocabulary:
    """The words met so far, by number. A stop word, a number and a mark have stem 0."""

    def __init__(self) -> None:
        self.shown = [""]
        self.stems = [""]
        self._spellings = [""]
        self._stem_numbers = {"": 0}
        self._stem_of, self._codes, self._specificities = array("i", [0]), array("I", [0]), array("f", [0])
        self._lexicons: dict[tuple[str, str | None], Lexicon] = {}

    def lexicon(self, language: str, other: str | None) -> "Lexicon":
        """For one language. It drops the stop words of `other` as well."""
        if (language, other) not in self._lexicons:
            self._lexicons[language, other] = Lexicon(weakref.proxy(self), language, other)
        return self._lexicons[language, other]

    def size(self) -> int:
        return len(self.shown) + sum(map(len, self._lexicons.values()))

    def add(self, piece: Piece, stem: str, *, english: bool) -> bytes:
        shown, spelling = piece
        number = self._stem_numbers.setdefault(stem, len(self.stems))
        if number == len(self.stems):
            self.stems.append(stem)
        self._stem_of.append(number)
        self._codes.append(int.from_bytes(blake2b((stem or shown).encode(), digest_size=4).digest(), "little"))
        self._specificities.append(0 if english else 1)
        self._spellings.append(spelling)
        self.shown.append(shown if stem else "")
        return (len(self.shown) - 1).to_bytes(4, "little")

    def stems_of(self, words: np.ndarray) -> np.ndarray:
        return np.asarray(self._stem_of).take(words)

    def codes_of(self, words: np.ndarray) -> np.ndarray:
        """A four-byte hash of each word's stem, or of the word if it has none."""
        return np.asarray(self._codes).take(words)

    def specificities_of(self, words: np.ndarray) -> np.ndarray:
        """Worked out on demand, as most rare words never come near to being a page's term."""
        known = np.asarray(self._specificities)
        for word in set(words[known.take(words) == 0].tolist()):
            self._specificities[word] = specificity(self._spellings[word])
        return known.take(words)


class Lexicon(dict[str, bytes]):
    """For each space-separated chunk of text met so far in one language, its words' numbers as little-endian int32."""

    def __init__(self, vocabulary: Vocabulary, language: str, other: str | None) -> None:
        self._vocabulary = vocabulary
        self._language = language
        self._other = other
        self._numbers: dict[Piece, bytes] = {BREAK: MARK}

    def read(self, chunks: list[str]) -> bytes:
        return b"".join(map(self.__getitem__, chunks))

    def __missing__(self, chunk: str) -> bytes:
        word = chunk.strip(_AROUND_WORDS)
        if not (len(word) > 1 and word.isascii() and word.isalpha()):
            numbers = b"".join(map(self._number, pieces(chunk))) or MARK
        elif word != chunk:  # The commonest kind of new chunk, and its word is often known.
            numbers = MARK * (chunk[0] != word[0]) + self[word] + MARK * (chunk[-1] != word[-1])
        else:
            numbers = self._number(as_word(word))
        if len(chunk) <= LONGEST_WORD:
            self[chunk] = numbers
        return numbers

    def _number(self, piece: Piece) -> bytes:
        if (number := self._numbers.get(piece)) is None:
            word = piece[1]
            stem = "" if self._other and is_stop_word(word, self._other) else stem_of(word, self._language)
            number = self._vocabulary.add(piece, stem, english=self._language == "en")
            if len(piece[0]) <= LONGEST_WORD:
                self._numbers[piece] = number
        return number


_idle: list[Vocabulary] = []


@contextmanager
def borrow_vocabulary() -> Generator[Vocabulary]:
    """A vocabulary that no other thread is using. One that was interrupted is not used again."""
    try:
        vocabulary = _idle.pop()
    except IndexError:
        vocabulary = Vocabulary()
    yield vocabulary
    if vocabulary.size() <= MOST_REMEMBERED:
        _idle.append(vocabulary)
