"""Imports."""

from dataclasses import asdict
from typing import Annotated, Any

from flask import current_app, request
from msgspec import Struct
from werkzeug.exceptions import UnsupportedMediaType

from ..route_flags import takes_upload
from . import shapes
from .fields import Id, ProfileName
from .routing import library, listing, route
from .shapes import said

_FORM_TYPES = ("", "text/plain", "application/x-www-form-urlencoded", "multipart/form-data")
"""What another site's page can send without asking first."""


class Upload(Struct):
    profile: ProfileName = "default"
    name: Annotated[str, said("What the history calls this import.")] | None = None


@route("POST", "/imports", shapes.Report)
@takes_upload
def import_file(query: Upload) -> dict[str, Any]:
    """Store what a file lists, all or nothing.

    It takes whatever `likelier import` does, and tells the format from the content.
    """
    if request.mimetype in _FORM_TYPES:
        raise UnsupportedMediaType("Send the file itself, with the header 'Content-Type: application/octet-stream'")
    trusted = current_app.config["PERMIT_PRIVATE"]
    return (
        library().imports.add(request.stream, profile=query.profile, name=query.name, trust_private=trusted).to_json()
    )


@route("GET", "/imports", shapes.Listing[shapes.PastImport])
def list_imports() -> dict[str, Any]:
    """Your imports that can be undone, the latest first."""
    return listing(library().imports.history())


@route("DELETE", "/imports/<int:id>", shapes.Undone)
def undo_import(id: Id) -> dict[str, Any]:
    """Remove what an import added, except what someone has since rated or saved."""
    return asdict(library().imports.undo(id))
