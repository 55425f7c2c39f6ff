"""The JSON API, a module of routes for each noun. Importing them is what registers them, in the docs page's order."""

from . import lists, latest, ratings, saving, profiles, learning, pages, sources, imports, storage, meta  # noqa: F401, I001
from .routing import blueprint

__all__ = ["blueprint"]
