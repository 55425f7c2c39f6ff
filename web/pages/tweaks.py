"""Like this, but: lists that start from a page. Tweaks live in the address and store nothing.

The address holds the steps, not their result, so leaving out the last one gives exactly the list before it.
"""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from ...service import BadInput, TooLarge
from ...service.results import Result
from . import forms
from .base import blueprint, current_profile, library
from .paging import kept_list

MAX_STEPS = 30

_COMPARISONS = ("over", "closer")


def _replay(order: str, steps: list[str]) -> tuple[int | None, str]:
    """The page that the list is like, and its expression. A step is `page:how:value`."""
    if len(steps) > MAX_STEPS:
        raise TooLarge(f"At most {MAX_STEPS} tweaks can be chained; undo one, or start again from Today")
    start = None
    for step in steps:
        page, how, value = (*step.split(":", 2), "", "")[:3]
        page_id = forms.as_whole(page, "page")
        if how in _COMPARISONS:
            value = library().pages.get(forms.as_whole(value, "other page")).url
        else:
            start = page_id
        order = library().tweak(page_id, how, value or None, order=order or None)
    return start, order


@blueprint.get("/tweak")
def tweak() -> ResponseReturnValue:
    page_id, how = forms.whole("page"), forms.text("how")
    if how == "compare":
        return _choose_other(page_id)
    order, steps = forms.text("order"), [*request.args.getlist("step"), f"{page_id}:{how}:{forms.text('value')}"]
    start, expression = _replay(order, steps)
    # A comparison made on Today reorders Today.
    return forms.go("today", order=expression) if start is None else forms.go("like", order=order or None, step=steps)


def _choose_other(page_id: int) -> str:
    pages = library().pages
    others = [pages.get(other) for other in forms.ids("among") if other != page_id]
    others = others or [item.page for item in current_profile().related(page_id).items]
    return render_template("compare.html", page=pages.get(page_id), others=others)


@blueprint.get("/like")
def like() -> ResponseReturnValue:
    profile, order, steps = current_profile(), forms.text("order"), request.args.getlist("step")
    start, expression = _replay(order, steps)
    if start is None:
        raise BadInput("Choose “Like this, but…” on a card to start from its page")

    def fetch(limit: int, cursor: str | None) -> Result:
        if cursor:
            return profile.recommend(limit=limit, cursor=cursor)
        return profile.related(start, limit=limit, order=expression)

    listing = kept_list("the list", fetch, order=order, steps=steps)
    return render_template(
        "like.html",
        page=library().pages.get(start),
        result=listing.result,
        listing=listing,
        wishes=library().describe_order(expression),
        undo=url_for("pages.like" if steps[:-1] else "pages.today", order=order or None, step=steps[:-1]),
    )
