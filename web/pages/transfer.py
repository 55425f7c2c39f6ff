"""Bringing history in, and taking results out."""

from flask import current_app, render_template, request
from flask.typing import ResponseReturnValue

from ...service import BadInput
from ..remedies import IN_BROWSER
from ..route_flags import takes_upload
from . import forms
from .base import blueprint, current_profile, library
from .filters import counted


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
    imports, permitted = library().imports, current_app.config["PERMIT_PRIVATE"]
    report = imports.add(
        upload.stream,
        profile=current_profile().name,
        name=upload.filename,
        trust_private=permitted,
        allow_private=permitted,
    )
    return forms.go("import_report", number=imports.keep_report(upload.filename, report))


@blueprint.get("/import/reports/<int:number>")
def import_report(number: int) -> str:
    return render_template("report.html", report=library().imports.kept_report(number), remedies=IN_BROWSER)


@blueprint.post("/import/undo")
@forms.on_mistake(transfer)
def undo_import() -> ResponseReturnValue:
    undone = library().imports.undo(forms.whole("import"))
    taken = counted(undone.pages, "page"), counted(undone.ratings, "rating"), counted(undone.sources, "source")
    return forms.go("transfer", "Took back {}, {} and {}.".format(*taken))
