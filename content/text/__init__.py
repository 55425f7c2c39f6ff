"""From a page's title and text to its language, keywords, terms, embedding and sketch."""

from .features import extract_all, extract_features, warm_up
from .tokenize import stems_of

__all__ = ["extract_all", "extract_features", "stems_of", "warm_up"]
