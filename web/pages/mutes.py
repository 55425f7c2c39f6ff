"""Muting words, sites and authors, and listing what the mutes hide."""

from flask import flash, render_template, url_for
from flask.typing import ResponseReturnValue

from ...service.search import MAX_QUERY_LENGTH
from . import forms, steer
from .base import blueprint, current_profile, library
from .filters import counted
from .paging import by_offset, kept_list
from .search import passages_of


@blueprint.post("/mutes")
@forms.on_mistake(steer.show)
def mute() -> ResponseReturnValue:
    profile, kind, on = current_profile(), forms.text("kind"), not forms.ticked("unmute")
    changed = profile.mute(kind, forms.text("value"), on)
    if not changed:
        flash("That is muted already." if on else "That is not muted.")
        return forms.back("#mutes")
    named = " and ".join(f"“{value[:80]}”" for value in changed[:3]) + (" and more" if changed[3:] else "")
    count = profile.muted([(kind, value) for value in changed], limit=1).total
    effect = f"{counted(count, 'page')} hidden." if count else "No page has that yet."
    undo = {"kind": kind, "value": ", ".join(f'"{value}"' for value in changed), "unmute": str(int(on))}
    forms.offer_undo(f"Muted {named}. {effect}" if on else f"Unmuted {named}.", url_for("pages.mute"), undo)
    return forms.back("#mutes")


@blueprint.get("/muted")
def muted() -> str:
    """What one mute hides, or all of them."""
    profile, kind, value = current_profile(), forms.text("kind"), forms.text("value")
    asked = [(kind, value)] if value else None
    found = by_offset(lambda limit, offset: profile.muted(asked, limit=limit, offset=offset).items)
    listing, passages = kept_list("Muted pages", found), {}
    if kind == "word" and len(phrase := f'"{value}"') <= MAX_QUERY_LENGTH:
        passages = passages_of(library().pages.find(phrase, among=[item.page.id for item in listing.items]))
    return render_template(
        "muted.html",
        listing=listing,
        passages=passages,
        total=profile.muted(asked, limit=1).total,
        kind=kind,
        value=value,
        is_set=(kind, value) in profile.mutes(),
    )
