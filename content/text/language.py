"""Which language a page is in.

py3langid decides, but its model is slow to load and it misjudges short titles and jargon. So plain English is known by
its stop words without it, and a doubtful verdict yields to English or to what the page declared.
"""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from .stemmers import STEMMERS
from .stopwords import word_list

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_SLICES, _SLICE = 8, 100
_FEW_WORDS = 25
_ENOUGH = 3  # Fewer of a language's stop words than this may be names or chance.
_MAIN_SHARE = 0.4
_PRIORS = dict.fromkeys([*STEMMERS, "ja", "zh"], 5) | {"en": 30}  # Against 1 for a language that is rarer on the web.
_WORD = re.compile(r"[^\W\d_]{2,}")
_TAG = re.compile(r"\s*([a-z]{2})(?![a-z])")
_NORWEGIAN = {"nb": "no", "nn": "no"}


class Languages(NamedTuple):
    """Two-letter codes."""

    main: str | None
    """None if there is too little to go on."""

    other: str | None = None
    """A language that a mostly English page also has passages in, as a half-translated one does."""


class _Evidence(NamedTuple):
    """How many words a text has, how many of them speak for English, and about how many against."""

    words: int
    english: int
    foreign: float


def detect(title: str, text: str, declared: str | None) -> Languages:
    """A page's languages. Declaring the main one that was found gives the same answer again."""
    hint = _code(declared or "")
    slices = _slices(title, text)
    sample = " ".join(slices)
    words, english, foreign = _evidence(sample)
    if not words:
        return Languages(hint)
    may_be_english = hint in (None, "en")
    if english >= words / 10 and (english >= _ENOUGH or (may_be_english and not foreign)):
        return _english_or_mixed(slices) if foreign >= _ENOUGH else Languages("en")
    if may_be_english and foreign <= words / 50 and (hint or words < _FEW_WORDS):  # A title, a list or code.
        return Languages(hint)
    return Languages(_likeliest(sample, hint))


def _english_or_mixed(slices: list[str]) -> Languages:
    rest = " ".join(part for part in slices if (evidence := _evidence(part)).foreign > evidence.english)
    other = _likeliest(rest, None) if _evidence(rest).foreign >= _ENOUGH else "en"
    if other == "en" or _size(rest) > _MAIN_SHARE * sum(map(_size, slices)):
        return Languages(other)
    return Languages("en", other)


def _code(tag: str) -> str | None:
    match = _TAG.match(tag.lower())
    return _NORWEGIAN.get(match[1], match[1]) if match else None


def _slices(title: str, text: str) -> list[str]:
    """Parts from all over a page, since its start may be a notice or an abstract in another language."""
    step = max(len(text) // _SLICES, _SLICE)
    return [title[: 2 * _SLICE].lower(), *(text[at : at + _SLICE].lower() for at in range(0, len(text), step))]


def _evidence(text: str) -> _Evidence:
    words = _WORD.findall(text)
    letters = "".join(words)
    english = sum(map(word_list("english").__contains__, words))
    foreign = sum(map(word_list("not_english").__contains__, words))
    return _Evidence(len(words), english, foreign + (_size(letters) - len(letters)) / 4)


def _size(text: str) -> int:
    """Bytes measure what a text says better than characters do, across scripts."""
    return len(text.encode(errors="replace"))


def _likeliest(sample: str, hint: str | None) -> str:
    priors = _PRIORS | {hint or "en": _PRIORS["en"]}
    odds: dict[str, float] = {
        code: chance * priors.get(code, 1) for code, chance in _identifier().rank(sample) if len(code) == 2
    }
    best = max(odds, key=odds.__getitem__)
    return _NORWEGIAN.get(best, best)


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
