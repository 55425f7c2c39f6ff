"""Which language a page is in.

py3langid decides, but its model is slow to load and it misjudges short titles and jargon. So plain English is known by
its stop words without it, and a doubtful verdict yields to English or to what the page declared.
"""

import re
from functools import cache
from typing import TYPE_CHECKING

from .stopwords import stop_words, word_list

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_SLICES, _SLICE = 6, 120
_FEW_WORDS = 25
_ENGLISH_ODDS, _DECLARED_ODDS = 10, 10
_WORD = re.compile(r"[^\W\d_]{2,}")
_TAG = re.compile(r"\s*([a-z]{2})(?![a-z])")
_NORWEGIAN = {"nb": "no", "nn": "no"}


def detect(title: str, text: str, declared: str | None) -> str | None:
    """A two-letter code, or None if there is too little to go on. Declaring the answer gives the same answer."""
    hint = _code(declared or "")
    sample = _sample(title, text)
    words = _WORD.findall(sample)
    if not words:
        return hint
    english, foreign = _evidence(words)
    if english > 3 * foreign and english >= len(words) / 10 and (english >= 3 or hint in (None, "en")):
        return "en"
    if not foreign and len(words) < _FEW_WORDS and hint in (None, "en"):
        return hint
    return _likeliest(sample, hint)


def _code(tag: str) -> str | None:
    match = _TAG.match(tag.lower())
    return _NORWEGIAN.get(match[1], match[1]) if match else None


def _sample(title: str, text: str) -> str:
    """Slices from all over the text, since its start may be a notice or an abstract in another language."""
    if len(text) > _SLICES * _SLICE:
        step = len(text) // _SLICES
        text = " ".join(text[number * step : number * step + _SLICE] for number in range(_SLICES))
    return f"{title[: 2 * _SLICE]} {text}".lower()


def _evidence(words: list[str]) -> tuple[int, float]:
    """How many words speak for English, and about how many against."""
    letters = "".join(words)
    beyond_ascii = len(letters.encode()) - len(letters)
    english = sum(map(word_list("english").__contains__, words))
    return english, sum(map(word_list("not_english").__contains__, words)) + beyond_ascii / 4


def _likeliest(sample: str, hint: str | None) -> str:
    odds = {code: chance for code, chance in _identifier().rank(sample) if len(code) == 2}
    odds["en"] *= _ENGLISH_ODDS
    if hint in odds and hint != "en":
        odds[hint] *= _DECLARED_ODDS
    best = max(odds, key=odds.__getitem__)
    return _NORWEGIAN.get(best, best)


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
