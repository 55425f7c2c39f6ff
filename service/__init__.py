"""`Library`, the one entry that the web app, the command line and Python programs use."""

from ..common.errors import BadInput, Forbidden, LikelierError, NotFound, StoreError, TooLarge
from .library import Library

__all__ = ["BadInput", "Forbidden", "Library", "LikelierError", "NotFound", "StoreError", "TooLarge"]
