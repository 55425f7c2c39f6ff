"""How long a text is, and how long it takes to read."""

import re

WORDS_A_MINUTE = 230

_WORD = re.compile(r"\w\S*")
_FROM_THAI_ON = re.compile("[\u0e00-\u0e7f\u3040-\U0003ffff]")
_UNSPACED = [  # A script without spaces, and how many of its characters take as long to read as a word.
    (re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+"), 1.5),
    (re.compile("[\u3040-\u30ff\uff66-\uff9f]+"), 2.5),
    (re.compile("[\u0e00-\u0e7f]+"), 4.5),
]


def has_unspaced_script(text: str) -> bool:
    """Whether it may have Chinese, Japanese or Thai, whose words cannot be counted by their spaces."""
    return bool(_FROM_THAI_ON.search(text))


def count_words(text: str) -> int:
    """The words in a text, or their equivalent in Chinese, Japanese and Thai."""
    words = 0.0
    for script, size in _UNSPACED:
        characters = sum(map(len, script.findall(text)))
        if characters:
            words += characters / size
            text = script.sub(" ", text)
    return round(words) + len(_WORD.findall(text))


def minutes(words: int) -> int:
    """Whole minutes of reading, at least 1."""
    return max(1, round(words / WORDS_A_MINUTE))
