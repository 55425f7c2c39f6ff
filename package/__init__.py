"""Likelier: a self-hosted recommender for web pages. Start from `Library`."""

from .common.errors import LikelierError  # pyright: ignore[reportMissingImports]
