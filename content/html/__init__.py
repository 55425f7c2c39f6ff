"""Reading HTML: a page's main content, its metadata and its links."""

from ..document import Document
from .page import fragment_text, read_fragment, read_html

__all__ = ["Document", "fragment_text", "read_fragment", "read_html"]
