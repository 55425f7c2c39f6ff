"""Which language a page is in.

Scripts and stop words decide where they can. py3langid decides the rest: its model is large and slow to load, and
it misjudges short titles and jargon, so its verdict is weighted towards English and the declared language.
"""

import re
from collections import Counter
from functools import cache
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from .scripts import FIRST_NOT_LATIN, words_by_script
from .stop_word_vote import Vote, stop_word_vote
from .stopwords import word_list

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_SLICE = 100
_FEW_SLICES, _MANY_SLICES = 8, 40
_MODEL_INPUT = 1000
_FEW_WORDS = 25
_ENOUGH = 3  # Fewer of a language's stop words than this may be names or chance.
_SHORTEST_PASSAGE = 20  # words
_MAIN_SHARE = 0.35  # A page with more than this in another language is in that language.
_SMALLEST_SHARE = 0.2  # Less of a text than this in another script may be names or symbols.
_ENGLISH_STOP_SHARE, _OTHER_STOP_SHARE = 0.45, 0.4  # The share of stop words in prose, of two letters or more.
_COMMON = "ar da de es fi fr hu it ja nl no pt ro ru sv zh"
_PRIORS = dict.fromkeys(_COMMON.split(), 5) | {"en": 30}  # Against 1 for a language that is rarer on the web.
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
    words, english, foreign = _evidence(" ".join(_slices(title, text, _FEW_SLICES)))
    if not words:
        return Languages(hint)
    may_be_english = hint in (None, "en")
    has_english = english >= words / 10 and (english >= _ENOUGH or (may_be_english and not foreign))
    if has_english and foreign < _ENOUGH:
        return Languages("en")
    if may_be_english and foreign <= words / 50 and (hint or words < _FEW_WORDS):  # A title, a list or code.
        return Languages(hint)
    return _weigh(_slices(title, text, _MANY_SLICES), hint)


def _weigh(slices: list[str], hint: str | None) -> Languages:
    """Compare the amounts of English and of other prose. Code, commands and names count for neither."""
    sample = " ".join(slices)
    words = Counter(_WORD.findall(sample))
    other, amount = _other_language(sample, words)
    # Only whole chunks count, and not the parts of `--no-log` or `/etc/at`.
    english_hits = sum(
        word not in other.stop_words for word in filter(word_list("english").__contains__, sample.split())
    )
    english = english_hits / _ENGLISH_STOP_SHARE
    if english_hits >= max(_ENOUGH, words.total() / 20) and amount <= _MAIN_SHARE * (amount + english):
        has_passages = amount >= _SHORTEST_PASSAGE and _evidence(sample).foreign >= _SHORTEST_PASSAGE / 4
        return Languages("en", other.language if has_passages else None)
    if hint in other.likely:
        return Languages(hint)
    if len(other.likely) == 1 and hint in (None, "en"):
        return Languages(other.language)
    rest = [part for part in slices if (evidence := _evidence(part)).foreign > evidence.english]
    return Languages(_likeliest(" ".join(rest if english_hits >= _ENOUGH and rest else slices)[:_MODEL_INPUT], hint))


def _other_language(sample: str, words: Counter[str]) -> tuple[Vote, float]:
    """The main language besides English, and about how many words are in it."""
    script, in_script = max(words_by_script(sample).items(), key=itemgetter(1))
    if in_script < _SHORTEST_PASSAGE and in_script <= _SMALLEST_SHARE * words.total():
        vote = stop_word_vote(words)
        return vote, vote.hits / _OTHER_STOP_SHARE
    latin = stop_word_vote(Counter({word: count for word, count in words.items() if word < FIRST_NOT_LATIN}))
    if latin.likely and latin.hits / _OTHER_STOP_SHARE > in_script:
        return latin, latin.hits / _OTHER_STOP_SHARE
    if script.language:
        is_main = in_script > _SMALLEST_SHARE * words.total()
        return Vote(script.language, [script.language] if is_main else []), in_script
    return stop_word_vote(Counter({word: count for word, count in words.items() if word >= FIRST_NOT_LATIN})), in_script


def _code(tag: str) -> str | None:
    match = _TAG.match(tag.lower())
    return _NORWEGIAN.get(match[1], match[1]) if match else None


def _slices(title: str, text: str, count: int) -> list[str]:
    """Parts from all over a page, since its start may be a notice or an abstract in another language."""
    step = max(len(text) // count, _SLICE)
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
        code: chance * priors.get(code, 1) for code, chance in load_model().rank(sample) if len(code) == 2
    }
    best = max(odds, key=odds.__getitem__)
    return _NORWEGIAN.get(best, best)


@cache
def load_model() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
