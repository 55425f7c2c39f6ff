"""From a page's title and text to its language, keywords, terms, embedding and sketch."""

from .features import describe, describe_all, warm_up
from .tokenize import stems_of

__all__ = ["describe", "describe_all", "stems_of", "warm_up"]
