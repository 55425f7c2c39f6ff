"""The library's size, and pruning on a schedule."""

from flask import render_template
from flask.typing import ResponseReturnValue

from . import forms
from .base import blueprint, library


@blueprint.get("/storage")
def storage() -> str:
    return render_template("storage.html", usage=library().storage.usage())


@blueprint.post("/storage")
@forms.on_mistake(storage)
def schedule_pruning() -> ResponseReturnValue:
    days = None if forms.ticked("never") else forms.whole("days")
    library().storage.prune_after(days)
    return forms.go("storage", "Pruning starts tomorrow." if days else "No pages will be pruned.")
