"""Reading one HTML page: its main text, what it says about itself, and where it leads."""

from .document import Document, fragment_text, read_html

__all__ = ["Document", "fragment_text", "read_html"]
