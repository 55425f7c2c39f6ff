"""A cache from words to integer ids, so that each word is tokenised, stemmed and hashed only once."""

import weakref
from array import array
from collections.abc import Generator
from contextlib import contextmanager
from hashlib import blake2b

import numpy as np

from .embedding import specificity
from .stemmers import stemmer
from .stopwords import is_stop_word
from .tokenize import BREAK, LONGEST_WORD, Piece, as_word, is_borrowed, is_plain_word, pieces

MOST_REMEMBERED = 250_000
"""A vocabulary that has more entries than this is forgotten."""

MARK = bytes(4)
"""Word 0, which stands for any punctuation."""

_AROUND_WORDS = ',.;:()[]?!"*“”«»„،'


class Vocabulary:
    """The words met so far, by id. A stop word, a number and a mark have stem 0."""

    def __init__(self) -> None:
        self.shown = [""]
        self.stems = [""]
        self._spellings = [""]
        self._stem_ids = {"": 0}
        self._stem_of, self._codes, self._specificities = array("i", [0]), array("I", [0]), array("f", [0])
        self._lexicons: dict[tuple[str, str | None], Lexicon] = {}

    def lexicon(self, language: str, other: str | None = None) -> "Lexicon":
        """For one language. It drops the stop words of `other` as well."""
        if (language, other) not in self._lexicons:
            self._lexicons[language, other] = Lexicon(_WordIds(weakref.proxy(self), language, other))
        return self._lexicons[language, other]

    def size(self) -> int:
        return len(self.shown) + sum(map(len, self._lexicons.values()))

    def add(self, piece: Piece, stem: str) -> bytes:
        """Give a word its id, as a little-endian int32."""
        shown, spelling = piece
        stem_id = self._stem_ids.setdefault(stem, len(self.stems))
        if stem_id == len(self.stems):
            self.stems.append(stem)
        self._stem_of.append(stem_id)
        self._codes.append(int.from_bytes(blake2b((stem or shown).encode(), digest_size=4).digest(), "little"))
        self._specificities.append(0)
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


class _WordIds(dict[Piece, bytes]):
    """The id of each word met so far on pages in one language."""

    def __init__(self, vocabulary: Vocabulary, language: str, other: str | None) -> None:
        super().__init__({BREAK: MARK})
        self._vocabulary = vocabulary
        self._language = language
        self._other = other
        self._stem = stemmer(language)

    def __missing__(self, piece: Piece) -> bytes:
        word, vocabulary = piece[1], self._vocabulary
        if not word or is_stop_word(word, self._language) or (self._other and is_stop_word(word, self._other)):
            word_id = vocabulary.add(piece, "")
        elif self._other:
            word_id = vocabulary.lexicon(self._language).word_ids[piece]
        elif is_borrowed(word, self._language):
            word_id = vocabulary.lexicon("en").word_ids[piece]
        else:
            word_id = vocabulary.add(piece, self._stem(word) or word)
        if len(piece[0]) <= LONGEST_WORD:
            self[piece] = word_id
        return word_id


class Lexicon(dict[str, bytes]):
    """The ids of the words in each space-separated chunk of text that has been met on pages in one language."""

    def __init__(self, word_ids: _WordIds) -> None:
        self.word_ids = word_ids

    def read(self, chunks: list[str]) -> bytes:
        return b"".join(map(self.__getitem__, chunks))

    def __missing__(self, chunk: str) -> bytes:
        word = chunk.strip(_AROUND_WORDS)
        if not is_plain_word(word):
            ids = b"".join(map(self.word_ids.__getitem__, pieces(chunk))) or MARK
        elif word != chunk:  # The commonest kind of new chunk, and its word is often known.
            ids = (MARK if chunk[0] != word[0] else b"") + self[word] + (MARK if chunk[-1] != word[-1] else b"")
        else:
            ids = self.word_ids[as_word(word)]
        if len(chunk) <= LONGEST_WORD:
            self[chunk] = ids
        return ids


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
