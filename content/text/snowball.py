"""nltk's Snowball stemmers, without the rest of nltk.

Importing any part of nltk runs its `__init__`, which loads scikit-learn and SciPy. The stemmers need neither, so their
module and the few that it imports are run privately here. `sys.modules` is never touched, so `import nltk` elsewhere in
the process behaves as usual.
"""

import builtins
from collections.abc import Callable, Sequence
from functools import cache
from importlib.machinery import SourceFileLoader
from types import ModuleType, SimpleNamespace
from typing import Any

from .packages import folder_of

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
    return getattr(_module("nltk.stem.snowball"), f"{STEMMERS[language]}Stemmer")().stem


@cache
def _module(name: str) -> ModuleType:
    path = folder_of("nltk").joinpath(*name.split(".")[1:]).with_suffix(".py")
    module = ModuleType(name)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
    SourceFileLoader(name, str(path)).exec_module(module)
    return module


def _import(name: str, scope: Any = None, local: Any = None, fromlist: Sequence[str] = (), level: int = 0) -> object:
    """What an `import` statement means inside the private modules."""
    if name == "nltk.corpus":  # The downloadable stop lists, which a stemmer reads only if asked to.
        return SimpleNamespace(stopwords=None)
    if name in ("nltk", "nltk.stem"):
        return SimpleNamespace(**{member: _module(f"{name}.{member}") for member in fromlist})
    if name.startswith("nltk."):
        return _module(name)
    return builtins.__import__(name, scope, local, fromlist, level)
