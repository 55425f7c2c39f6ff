"""The controls of a card: rating, saving, hiding, read state, mutes and its source's level."""

from contextlib import suppress
from typing import cast

from flask import jsonify, request, url_for
from flask.typing import ResponseReturnValue

from ...common.feedback import SourceLevel
from ...common.records import Page
from ...service import BadInput, LikelierError, NotFound
from ...service.profiles import Profile
from ..errors import message_of, status_of
from . import forms
from .base import blueprint, current_profile, library
from .cards import as_result, card_list
from .filters import counted

_MARK_MESSAGES = {
    "saved": ("No longer saved.", "Saved."),
    "hidden": ("No longer hidden.", "Hidden from your lists."),
    "read": ("Marked as unread.", "Marked as read."),
}
_SOURCE_MESSAGES = {
    "always": "New entries from {} will always come first.",
    "more": "You will see more from {}.",
    "normal": "{} is back to normal.",
    "less": "You will see less from {}.",
}


@blueprint.get("/state")
def states() -> ResponseReturnValue:
    """The value of each control, by page id, for a tab that is out of date."""
    pages = []
    for page_id in forms.ids("pages"):
        with suppress(NotFound):
            pages.append(library().pages.get(page_id))
    listing = card_list(as_result(pages))
    return jsonify({page.id: listing.controls(page) for page in pages})


@blueprint.post("/state")
def set_state() -> ResponseReturnValue:
    if request.accept_mimetypes.best == "application/json":
        try:
            message, name, undo = _change()
            return jsonify(message=message, before={"value": undo[name], "imported": "imported" in undo})
        except LikelierError as error:
            return jsonify(message=message_of(error)), status_of(error)
    message, _, undo = _change()
    forms.offer_undo(message, url_for("pages.set_state"), undo)
    return forms.back(f"#page-{undo['page']}")


def _change() -> tuple[str, str, dict[str, str]]:
    """Make the change asked for. Return a message, the control's name, and the fields that undo the change."""
    page = library().pages.get(forms.whole("page"))
    listing = card_list(as_result([page]))
    before = listing.controls(page)
    name = next((name for name in before if name in request.values), None)
    if name is None:
        raise BadInput(f"Say what to change: {', '.join(before)}")
    undo = {"page": str(page.id), name: before[name]} | ({"imported": "1"} if listing.state(page).imported else {})
    return _set(current_profile(), page, name), name, undo


def _set(profile: Profile, page: Page, name: str) -> str:
    if name == "source_level" and page.source_id:
        level = cast(SourceLevel, forms.text(name))
        profile.prefer_source(page.source_id, level)
        return _SOURCE_MESSAGES[level].format(page.source_title or page.site)
    value = forms.whole(name)
    match name:
        case "saved" | "hidden" | "read":
            profile.mark(page.id, name, bool(value))
            return _MARK_MESSAGES[name][bool(value)]
        case "mute_site":
            profile.mute("site", page.site, bool(value))
            return f"{'Muted' if value else 'Unmuted'} {page.site}."
        case "mute_author":
            profile.mute("author", f'"{page.authors[0]}"', bool(value))
            return f"{'Muted' if value else 'Unmuted'} {page.authors[0]}."
        case _ if value:
            return rate(profile, page, value, imported=forms.ticked("imported"))
        case _:
            profile.unrate(page.id)
            return "Rating removed."


def rate(profile: Profile, page: Page, stars: int, *, imported: bool = False) -> str:
    """Rate a page. Return a message, which tells a new profile how many more likes it needs."""
    needed = profile.likes_needed()
    profile.rate(page.id, stars, imported=imported)
    message = f"Rated {counted(stars, 'star')}."
    if not needed:
        return message
    left = profile.likes_needed()
    return f"{message} {counted(left, 'like')} to go." if left else f"{message} Your list is ready."
