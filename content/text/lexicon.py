"""A cache from words to integer ids, so that each word is tokenised, stemmed and hashed only once."""

import weakref
from array import array
from collections.abc import Generator, Iterable
from contextlib import contextmanager
from hashlib import blake2b

import numpy as np

from .embedding import specificity
from .stemmers import stemmer
from .stopwords import stop_word_test
from .tokenize import BREAK, LONGEST_WORD, Piece, is_borrowed, is_plain_word, pieces

MOST_REMEMBERED = 400_000
"""A vocabulary that has more entries than this is forgotten."""

MARK = bytes(4)
"""Word 0, which stands for any punctuation."""

_AROUND_WORDS = ',.;:()[]?!"*“”«»„،'
_HASH = blake2b(digest_size=4)


class Vocabulary:
    """The words met so far, by id. A stop word, a number and a mark have stem 0."""

    def __init__(self) -> None:
        self.shown = [""]
        self.stems = [""]
        self._spellings = [""]
        self._stem_ids = {"": 0}
        self._stem_of, self._codes, self._specificities = array("i", [0]), bytearray(4), array("f")
        self._lexicons: dict[tuple[str, str | None], Lexicon] = {}

    def lexicon(self, language: str, other: str | None = None) -> "Lexicon":
        """For one language. It drops the stop words of `other` as well."""
        if (language, other) not in self._lexicons:
            self._lexicons[language, other] = Lexicon(weakref.proxy(self), language, other)
        return self._lexicons[language, other]

    def size(self) -> int:
        return len(self.shown) + sum(map(len, self._lexicons.values()))

    def add(self, shown: str, spelling: str, stem: str) -> bytes:
        """Give a word its id, as a little-endian int32."""
        word_id = len(self.shown)
        self.shown.append(shown if stem else "")
        self.stems.append(stem)
        self._spellings.append(spelling)
        self._stem_of.append(self._stem_ids.setdefault(stem, word_id))
        code = _HASH.copy()
        code.update((stem or shown).encode())
        self._codes += code.digest()
        return word_id.to_bytes(4, "little")

    def stems_of(self, words: np.ndarray) -> np.ndarray:
        """A stem has the id of the first word that was met with it."""
        return np.asarray(self._stem_of).take(words)

    def codes_of(self, words: np.ndarray) -> np.ndarray:
        """A four-byte hash of each word's stem, or of the word if it has none."""
        return np.frombuffer(self._codes, "<u4").take(words)

    def specificities_of(self, words: np.ndarray) -> np.ndarray:
        """Worked out on demand, as most rare words never come near to being a page's term."""
        self._specificities.frombytes(bytes(4 * (len(self.shown) - len(self._specificities))))
        known = np.asarray(self._specificities)
        for word in set(words[known.take(words) == 0].tolist()):
            self._specificities[word] = specificity(self._spellings[word])
        return known.take(words)


class Lexicon(dict[str | Piece, bytes]):
    """The ids of the words in each space-separated chunk of text that has been met on pages in one language.

    It also has the pieces of those chunks that are more than a plain word.
    """

    def __init__(self, vocabulary: Vocabulary, language: str, other: str | None) -> None:
        super().__init__({BREAK: MARK})
        self._vocabulary, self._language, self._other = vocabulary, language, other
        self._stem, self._is_stop_word = stemmer(language), stop_word_test(language, other)

    def read(self, chunks: Iterable[str | Piece]) -> bytes:
        return b"".join(map(self.__getitem__, chunks))

    def __missing__(self, chunk: str | Piece) -> bytes:
        if isinstance(chunk, tuple):
            shown, spelling = chunk
            ids = self[shown] if is_plain_word(spelling) else self._new_word(chunk, shown, spelling)
        elif not is_plain_word(word := (shown := chunk).strip(_AROUND_WORDS).lower()):
            ids = self.read(pieces(chunk)) or MARK
        elif word == chunk:
            ids = self._new_word(word, word, word)
        else:  # The commonest kind of new chunk, and its word is often known.
            ids = (MARK if chunk[0] in _AROUND_WORDS else b"") + self[word]
            ids += MARK if chunk[-1] in _AROUND_WORDS else b""
        if len(shown) <= LONGEST_WORD:
            self[chunk] = ids
        return ids

    def _new_word(self, key: str | Piece, shown: str, spelling: str) -> bytes:
        if not 0 < len(spelling) <= LONGEST_WORD or self._is_stop_word(spelling):
            return self._vocabulary.add(shown, spelling, "")
        if self._other:
            return self._vocabulary.lexicon(self._language)[key]
        if is_borrowed(spelling, self._language):
            return self._vocabulary.lexicon("en")[key]
        return self._vocabulary.add(shown, spelling, self._stem(spelling) or spelling)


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
