"""Bringing history in, and taking results out."""

from flask import current_app, render_template, request
from flask.typing import ResponseReturnValue

from ...service import BadInput
from ..route_flags import takes_upload
from . import forms
from .base import blueprint, current_profile, library
from .filters import counted

SKIPS_SHOWN = 200


@blueprint.get("/transfer")
def transfer() -> str:
    return render_template("transfer.html", history=library().imports.history())


@blueprint.post("/import")
@takes_upload
@forms.on_mistake(transfer)
def import_file() -> ResponseReturnValue:
    upload = request.files.get("file")
    if not upload or not upload.filename:
        raise BadInput("Choose a file to import")
    report = library().imports.add(
        upload.stream,
        profile=current_profile().name,
        name=upload.filename,
        trust_private=current_app.config["PERMIT_PRIVATE"],
    )
    return render_template("report.html", report=report, name=upload.filename, skips=report.skipped[:SKIPS_SHOWN])


@blueprint.post("/import/undo")
@forms.on_mistake(transfer)
def undo_import() -> ResponseReturnValue:
    undone = library().imports.undo(forms.whole("import"))
    taken = counted(undone.pages, "page"), counted(undone.ratings, "rating"), counted(undone.sources, "source")
    return forms.go("transfer", "Took back {}, {} and {}.".format(*taken))
