"""nltk's Snowball stemmers."""

from collections.abc import Callable

STEMMERS = {
    "ar": "Arabic",
    "da": "Danish",
    "de": "German",
    "en": "English",
    "es": "Spanish",
    "fi": "Finnish",
    "fr": "French",
    "hu": "Hungarian",
    "it": "Italian",
    "nl": "Dutch",
    "no": "Norwegian",
    "pt": "Portuguese",
    "ro": "Romanian",
    "ru": "Russian",
    "sv": "Swedish",
}


def stemmer(language: str) -> Callable[[str], str]:
    """A new stemmer for lower-case words. Some keep state between calls, so threads must not share one."""
    if language not in STEMMERS:
        return str
    from nltk.stem import snowball  # Takes a second, so it waits until a word needs stemming.

    return getattr(snowball, f"{STEMMERS[language]}Stemmer")().stem
