"""A list's state in words, with the links that change one part of it."""

from typing import NamedTuple

from ...common.records import Page
from ...service.preferences import controls
from ...service.preferences.controls import Wish
from .base import blueprint, library
from .list_state import ListState, Step

SHORTCUTS = {
    "Quick reads": ("length", "5 minutes or less"),
    "Long reads": ("length", "10 minutes or more"),
    "This week": ("age", "From the past week"),
}


class Link(NamedTuple):
    """Words, the address of the list with that part switched, and whether it is on now."""

    words: str
    url: str
    on: bool = True


def wish_in_words(kind: str, wish: Wish) -> str:
    return ", then ".join(library().describe_order(str(controls.order_of(kind, wish.value))))


@blueprint.app_template_global()
def step_links(state: ListState) -> list[Link]:
    """The latest first, as that matters most."""
    steps = [step for step in reversed(state.live_steps) if step.how != "like"]
    return [Link(library().describe_order(step.applied_to(""))[0], state.without_step(step).url()) for step in steps]


@blueprint.app_template_global()
def wish_links(state: ListState) -> list[Link]:
    return [Link(wish_in_words(kind, wish), state.with_wish(kind, None).url()) for kind, wish in state.wishes.items()]


@blueprint.app_template_global()
def wishes_set_aside(state: ListState) -> list[str]:
    """The saved wishes that do not order this list."""
    unused = controls.without(controls.wishes_in(state.saved), state.wishes)
    return [wish_in_words(kind, wish) for kind, wish in unused.items()]


@blueprint.app_template_global()
def shortcut_links(state: ListState) -> list[Link]:
    """Each joins the other wishes, and matters as much as any. Switched off, it gives way to a saved one again."""
    wishes, saved = state.wishes, controls.wishes_in(state.saved)
    priority = min((wish.priority for wish in wishes.values()), default=controls.USUAL_PRIORITY)
    links = []
    for label, (kind, value) in SHORTCUTS.items():
        is_on, is_saved = (kind in some and some[kind].value == value for some in (wishes, saved))
        on, off = (saved[kind], None) if is_saved else (Wish(value, priority), saved.get(kind))
        links.append(Link(label, state.with_wish(kind, off if is_on else on).url(), is_on))
    return links


@blueprint.app_template_global()
def plain_tweaks(page: Page) -> dict[str, str]:
    """The tweaks that need nothing typed, by their labels. Nothing is shorter than a minute."""
    shorter = {"Shorter": "shorter"} if page.minutes > 1 else {}
    return shorter | {"Longer": "longer", "Newer": "newer", "From another site": "elsewhere"}


@blueprint.app_template_global()
def tweak_links(state: ListState, page: Page) -> list[Link]:
    links = []
    for label, how in plain_tweaks(page).items():
        is_on = (step := Step(page.id, how)) in state.live_steps
        links.append(Link(label, (state.without_step(step) if is_on else state.with_step(step)).url(), is_on))
    return links
