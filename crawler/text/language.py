"""Which language a page is in."""

import re
from functools import cache
from typing import Any

from .stopwords import stop_words

_SAMPLE = 240
_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = frozenset(
    {"the", "and", "of", "that", "with", "this", "from", "are", "you", "which", "have", "it", "be", "by", "not", "to"}
)


def detect(title: str, text: str, declared: str | None) -> str | None:
    """The language of a page."""
    hint = re.split("[-_]", (declared or "").strip().lower())[0] or None
    step = max(len(text) // 3, _SAMPLE)
    sample = " ".join([title[:_SAMPLE], *(text[at : at + _SAMPLE] for at in range(0, len(text), step))])
    words = _WORD.findall(sample.lower())
    if sample.isascii() and len(words) < 20:
        return hint
    if len(_ENGLISH.intersection(words)) >= 3:
        return "en"
    code = _identifier().classify(sample)[0]
    if sample.isascii() and len((stop_words(code) - stop_words("en")).intersection(words)) < 4:
        return "en"
    return code


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
