"""The reading app: pages rendered on the server, one module for each. Importing a module adds its routes."""

import mimetypes

from flask import render_template

from . import accounts, atom_feed, collections, downloads, profiles, reading, steer, today, transfer, tweaks  # noqa: F401
from .base import blueprint

__all__ = ["blueprint", "show_error"]

# Windows takes these from its registry, where they are often wrong, and browsers then refuse the files.
for _type, _suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
    mimetypes.add_type(_type, _suffix)


def show_error(message: str, status: int) -> tuple[str, int]:
    return render_template("error.html", message=message, status=status), status
