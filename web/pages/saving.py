"""Save from anywhere: where the bookmarklet and a phone's Share menu lead, to save, like or follow a page."""

import json
import re
from contextlib import suppress
from urllib.parse import quote, urlsplit

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from ...common.addresses import as_typed
from ...common.records import LIKE
from ...service import BadInput, NotFound
from . import forms
from .base import blueprint, current_profile, library
from .cards import as_result, card_list
from .page_state import rate

_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)

_BOOKMARKLET = """void open(
    %s + "&" + new URLSearchParams({
        url: location.href,
        title: document.title,
        feed: document.querySelector("link[rel~=alternate]:is([type*=rss],[type*=atom],[type*=feed])")?.href ?? "",
    }),
    "_blank",
    "noopener,width=520,height=680"
)"""


def _shared_address() -> str:
    """Many apps share a link as the end of a text, or as the title."""
    if typed := forms.text("url"):
        return as_typed(typed)
    found = _ADDRESS.findall(f"{forms.text('title')} {forms.text('text')}")
    if not found and (forms.text("text") or forms.text("title")):
        raise BadInput("What was shared holds no web address")
    return as_typed(found[-1]) if found else ""


def _ways_to_save() -> str:
    script = _BOOKMARKLET % json.dumps(url_for("pages.save", _external=True))
    return render_template("save_anywhere.html", bookmarklet="javascript:" + quote(" ".join(script.split())))


@blueprint.get("/save")
@forms.on_mistake(_ways_to_save)
def save() -> str:
    """Any site can link here, so nothing is stored until a button is pressed."""
    if not (url := _shared_address()):
        return _ways_to_save()
    known = []
    with suppress(NotFound):
        known.append(library().pages.get(url))
    site, feed = "{0.scheme}://{0.netloc}/".format(urlsplit(url)), forms.text("feed")
    to_follow = {feed: "Its feed"} if _ADDRESS.fullmatch(feed) else {}
    for address, label in ((site, "The whole site"), (url, "This address")):
        to_follow.setdefault(address, label)
    return render_template(
        "save.html", url=url, title=forms.text("title"), listing=card_list(as_result(known)), to_follow=to_follow
    )


@blueprint.post("/save")
@forms.on_mistake(_ways_to_save)
def save_page() -> ResponseReturnValue:
    profile, url, title = current_profile(), forms.text("url"), forms.text("title")
    if forms.ticked("like"):
        message = rate(profile, library().pages.keep(url, title), LIKE)
    else:
        profile.save(url, title)
        message = "Saved."
    return forms.go("save", message, url=url, feed=forms.text("feed") or None)
