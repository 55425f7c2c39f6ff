"""Imports."""

from typing import Annotated

from flask import current_app, request
from msgspec import Struct
from werkzeug.exceptions import UnsupportedMediaType

from ...service.imports import PastImport, Report, Undone
from ..route_flags import takes_upload
from .fields import Id, ProfileName, doc
from .routing import Listing, library, listing, route

_FORM_TYPES = ("", "text/plain", "application/x-www-form-urlencoded", "multipart/form-data")
"""What another site's page can send without asking first."""


class Upload(Struct):
    profile: ProfileName = "default"
    name: Annotated[str, doc("What the history calls this import.")] | None = None


@route("POST", "/imports")
@takes_upload
def import_file(query: Upload) -> Report:
    """Store what a file lists, all or nothing.

    It takes whatever `likelier import` does, and tells the format from the content.
    """
    if request.mimetype in _FORM_TYPES:
        raise UnsupportedMediaType("Send the file itself, with the header 'Content-Type: application/octet-stream'")
    permitted = current_app.config["PERMIT_PRIVATE"]
    return library().imports.add(
        request.stream, profile=query.profile, name=query.name, trust_private=permitted, allow_private=permitted
    )


@route("GET", "/imports")
def list_imports() -> Listing[PastImport]:
    """Your imports that can be undone, the latest first."""
    return listing(library().imports.history())


@route("DELETE", "/imports/<int:id>")
def undo_import(id: Id) -> Undone:
    """Remove what an import added, except what someone has since rated or saved."""
    return library().imports.undo(id)
