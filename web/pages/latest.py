"""Latest: every entry, by folder or source, with unread counts and mark all as read."""

from dataclasses import dataclass
from typing import Any

from flask import flash, jsonify, render_template, url_for
from flask.typing import ResponseReturnValue

from ...service.results import Result
from . import forms
from .base import blueprint, current_profile, library
from .cards import as_result
from .filters import counted
from .paging import kept_list


@dataclass(frozen=True, slots=True)
class _Entries(Result):
    up_to: int = 0
    """Kept with the list, so that marking all as read spares what has arrived since."""


def _scope() -> dict[str, Any]:
    return {"folder": forms.text("folder") or None, "source": forms.whole("source") if forms.text("source") else None}


def _view() -> dict[str, Any]:
    """The query fields that choose among the entries and order them, where they are not the default."""
    return {
        "unread": "0" if forms.text("unread") == "0" else None,
        "sort": "best" if forms.text("sort") == "best" else None,
    }


@blueprint.get("/latest")
def latest() -> str:
    profile, scope, view = current_profile(), _scope(), _view()

    def fetch(limit: int, cursor: str | None) -> Result:
        order = "best" if view["sort"] else "newest"
        entries = profile.latest(**scope, unread=not view["unread"], order=order, limit=limit, cursor=cursor)
        return _Entries(ready=True, items=as_result(entries.items).items, next=entries.next, up_to=entries.up_to)

    sources = sorted(library().sources.labels(), key=lambda source: source.name.casefold())
    source = next((source for source in sources if source.id == scope["source"]), None)
    title = source.name if source else scope["folder"] or "Latest"
    return render_template(
        "latest.html",
        listing=kept_list(title, fetch, _Entries),
        title=title,
        scope=scope,
        view=view,
        sources=sources,
        folders=sorted({source.folder for source in sources if source.folder}, key=str.casefold),
        open_folder=source.folder if source else scope["folder"],
        counts=_counts(),
    )


def _counts() -> dict[str, int]:
    """Unread entries, under the keys that the page's counters carry."""
    counts = current_profile().unread_counts()
    by_folder = {f"folder:{name}": count for name, count in counts.by_folder.items()}
    by_source = {f"source:{source}": count for source, count in counts.by_source.items()}
    return {"all": counts.total} | by_folder | by_source


@blueprint.get("/latest/counts")
def unread_counts() -> ResponseReturnValue:
    return jsonify(_counts())


@blueprint.post("/latest/read")
def mark_all_read() -> ResponseReturnValue:
    query = _scope() | _view()
    marked = current_profile().mark_all_read(**_scope(), up_to=forms.whole("up_to"))
    if marked.undo is None:
        flash("Those entries were already read.")
    else:
        message = f"Marked {counted(marked.count, 'entry', 'entries')} as read."
        forms.offer_undo(message, url_for("pages.undo_mark_all_read", **query), {"undo": str(marked.undo)})
    return forms.go("latest", **query)


@blueprint.post("/latest/unread")
def undo_mark_all_read() -> ResponseReturnValue:
    count = current_profile().undo_mark_all_read(forms.whole("undo"))
    return forms.go("latest", f"Marked {counted(count, 'entry', 'entries')} as unread again.", **_scope() | _view())
