"""The theme, and the size and typeface of articles. Each browser keeps its own choice in a cookie."""

from flask import request
from werkzeug import Response

from ...service import BadInput
from . import forms
from .base import blueprint, remember

CHOICES = {
    "theme": ("system", "light", "dark"),
    "size": ("small", "medium", "large", "largest"),
    "typeface": ("serif", "sans"),
}
_DEFAULTS = {"theme": "system", "size": "medium", "typeface": "serif"}

blueprint.add_app_template_global(CHOICES.get, "appearance_choices")


@blueprint.app_template_global()
def appearance() -> dict[str, str]:
    """The value in use for each setting."""
    chosen = {name: request.cookies.get(f"likelier_{name}", "") for name in CHOICES}
    return _DEFAULTS | {name: value for name, value in chosen.items() if value in CHOICES[name]}


@blueprint.post("/appearance")
def choose_appearance() -> Response:
    name = next((name for name in CHOICES if name in request.form), "theme")
    if (value := request.form.get(name, "")) not in CHOICES[name]:
        raise BadInput(f"A {name} is one of {', '.join(CHOICES[name])}")
    return remember(forms.back(), f"likelier_{name}", value)
