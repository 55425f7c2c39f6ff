"""Like this, but: lists that start from a page, and preferring one page to another."""

from dataclasses import replace

from flask import render_template
from flask.typing import ResponseReturnValue

from ...service import BadInput
from . import forms
from .base import blueprint, current_profile, library
from .cards import PAGE_SIZE
from .list_state import COMPARISONS, ListState, Step, list_state
from .paging import by_offset, kept_list


@blueprint.get("/tweak")
def tweak() -> ResponseReturnValue:
    step = Step(forms.whole("page"), forms.text("how"), forms.text("value"))
    if step.how == "compare":
        return _choose_other(step.page)
    step.applied_to("")  # A mistake is refused before it gets into an address.
    state = _compared(list_state(), step) if step.how in COMPARISONS else list_state().with_step(step)
    return forms.go(state.endpoint, **state.query())


def _choose_other(page_id: int) -> str:
    page = library().pages.get(page_id)
    others = [library().pages.get(other) for other in forms.ids("among") if other != page_id]
    among = forms.ids("among") if others else []
    others = others or [item.page for item in current_profile().related(page_id).items]
    among = among or [page_id, *(other.id for other in others)]
    return render_template("compare.html", page=page, others=others, among=among)


def _compared(state: ListState, step: Step) -> ListState:
    """The same list in its new order, if that shows the outcome; else only the cards that were on screen.

    Today does not show a page that has been rated or read, and may hold a page from Search thousands of places down.
    """
    pair = [step.page, int(step.value)]
    after = state.with_step(step)
    if state.endpoint != "compared":
        result = after.fetch(PAGE_SIZE)
        if result.ready and {item.page.id for item in result.items} >= set(pair if step.how == "over" else pair[:1]):
            return after
        after = ListState(state.saved, steps=(step,), origin=state.url())
    return after if after.pages else replace(after, pages=tuple(dict.fromkeys([*forms.ids("among"), *pair])))


@blueprint.get("/compared")
def compared() -> ResponseReturnValue:
    state = list_state()
    if not state.steps:
        return forms.go_to_path(state.origin)
    pages = library().pages.reorder(state.pages, state.expression())
    listing = kept_list("the list", by_offset(lambda limit, offset: pages[offset : offset + limit]))
    return render_template("compared.html", listing=listing)


@blueprint.get("/like")
def like() -> ResponseReturnValue:
    state = list_state()
    if state.start is None:
        raise BadInput("Choose “Like this, but…” on a card to start from its page")
    return render_template(
        "like.html", page=library().pages.get(state.start), listing=kept_list("the list", state.fetch)
    )
