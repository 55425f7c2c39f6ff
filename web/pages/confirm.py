"""Where the rating links of a feed or a mail lead."""

from flask import render_template
from flask.typing import ResponseReturnValue

from ...service import BadInput
from . import forms
from .base import blueprint, current_profile, library
from .cards import as_result, card_list


def _asked_stars() -> int:
    if not 1 <= (stars := forms.whole("stars")) <= 5:
        raise BadInput(f"A rating is a whole number from 1 to 5, not {stars}")
    return stars


@blueprint.get("/confirm")
def confirm() -> str:
    """Feed readers fetch links unasked, so only the button rates."""
    page = library().pages.get(forms.text("url"))
    return render_template("confirm.html", page=page, stars=_asked_stars(), listing=card_list(as_result([page])))


@blueprint.post("/confirm")
def rate_confirmed() -> ResponseReturnValue:
    url, stars = forms.text("url"), _asked_stars()
    current_profile().rate(url, stars)
    return forms.go("confirm", url=url, stars=stars)
