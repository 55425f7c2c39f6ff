"""Sources: adding them, their health and schedule, and the crawl's progress."""

from collections.abc import Callable
from itertools import groupby
from typing import Any, cast

from flask import current_app, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ...common.feedback import SourceLevel
from ...service import BadInput
from ...service.source_records import Added, as_error
from ..errors import message_of
from ..guards import require_private_permitted
from ..route_flags import forbid_caching
from . import forms
from .base import blueprint, current_profile, library
from .filters import counted
from .starters import starter_sets

PAGE_SIZE = 50


@blueprint.app_template_filter()
def with_remedy(reason: str) -> str:
    return message_of(as_error(reason))


def _watching() -> dict[str, Any]:
    """For a page that shows the crawl's progress, and asks for itself again to bring its rows up to date."""
    forbid_caching()  # It shows the owner's addresses, keys and all.
    shown: dict[str, Any] = {name: request.args.get(name) for name in ("q", "failing", "offset")}
    here = "pages.source" if (path := request.view_args) else "pages.sources"
    poll = url_for(here, **(path or {}), **shown, watched=1)
    return {"progress": library().sources.progress(), "poll": poll, "watched": forms.ticked("watched")}


def first_run() -> str:
    return render_template("first_run.html", progress=library().sources.progress())


@blueprint.get("/sources/progress")
def progress() -> str:
    """The part of a page that is fetched again and again while a crawl runs."""
    return render_template("parts/crawl.html", progress=library().sources.progress(), watched=True)


@blueprint.get("/sources")
def sources() -> str:
    """Grouped by folder, and within each those that are failing come first."""
    everything, query, offset = library().sources.list(), forms.text("q").casefold(), forms.whole("offset", 0)
    found = [one for one in everything if query in f"{one.title or ''} {one.folder or ''} {one.url}".casefold()]
    if forms.ticked("failing"):
        found = [one for one in found if one.error]
    places = {folder: place for place, folder in enumerate([*library().sources.folders(), None])}
    found.sort(key=lambda one: (places.get(one.folder, 0), not one.error, one.name.casefold()))
    shown = found[offset : offset + PAGE_SIZE]
    return render_template(
        "sources.html",
        sources=everything,
        groups=[(folder, list(group)) for folder, group in groupby(shown, lambda one: one.folder)],
        onward=offset + PAGE_SIZE if offset + PAGE_SIZE < len(found) else None,
        levels=current_profile().source_preferences(),
        **_watching(),
    )


@blueprint.get("/sources/new")
def new_source() -> str:
    return render_template("new_source.html")


def _options() -> dict[str, Any]:
    """The crawl settings that were filled in."""
    options: dict[str, Any] = {name: forms.whole(name) for name in ("depth", "max_pages") if forms.text(name)}
    if delay := forms.text("delay"):
        try:
            options["delay"] = float(delay.replace(",", "."))
        except ValueError:
            raise BadInput(f"The delay must be a number of seconds, not {delay[:40]!r}") from None
    options |= {name: forms.text(name) for name in ("schedule", "user_agent")}
    if forms.ticked("allow_private"):
        require_private_permitted()
    if current_app.config["PERMIT_PRIVATE"]:  # Otherwise the form has no such box, and a source keeps what it has.
        options["allow_private"] = forms.ticked("allow_private")
    return options | {"predetermined": forms.ticked("predetermined")}


@blueprint.post("/sources")
@forms.on_mistake(new_source)
def add_sources() -> ResponseReturnValue:
    if not (urls := forms.text("url").split()):
        raise BadInput("Paste the address of a site, a feed or a page")
    return _report_added(library().sources.add(urls, folder=forms.text("folder"), update=False, **_options()))


@blueprint.post("/sources/starters")
@forms.on_mistake(new_source)
def add_starters() -> ResponseReturnValue:
    added = [
        one
        for topic in request.form.getlist("topic")
        for title, url in starter_sets().get(topic, {}).items()
        for one in library().sources.add(url, title=title, folder=topic, update=False)
    ]
    if not added:
        raise BadInput("Tick at least one topic")
    return _report_added(added)


def _report_added(added: list[Added]) -> ResponseReturnValue:
    new = sum(one.new for one in added)
    if not new and len(added) == 1:
        return forms.go("source", "You already follow this source; nothing was changed.", source_id=added[0].source.id)
    notice = f"Added {counted(new, 'source')}."
    if new < len(added):
        notice += f" You already follow {counted(len(added) - new, 'source')}, where nothing was changed."
    return forms.go("sources" if library().pages.any() else "today", notice)


@blueprint.post("/sources/folder")
@forms.on_mistake(sources)
def rename_folder() -> ResponseReturnValue:
    library().sources.rename_folder(forms.text("folder"), forms.text("name"))
    return forms.back()


@blueprint.post("/sources/crawl")
def crawl_all() -> ResponseReturnValue:
    library().sources.crawl_soon()
    return forms.back()


@blueprint.get("/sources/prune")
@forms.on_mistake(sources)
def confirm_prune() -> str:
    days = forms.whole("days")
    return render_template("sources_prune.html", days=days, count=library().sources.prune(days, dry_run=True))


@blueprint.post("/sources/prune")
@forms.on_mistake(sources)
def prune() -> ResponseReturnValue:
    return forms.go("sources", f"Removed {counted(library().sources.prune(forms.whole('days')), 'page')}.")


@blueprint.get("/sources/<int:source_id>")
def source(source_id: int) -> str:
    return render_template(
        "source.html",
        source=library().sources.get(source_id),
        problems=library().sources.problems(source_id),
        is_public=source_id in library().exports.public_sources(),
        levels=current_profile().source_preferences(),
        **_watching(),
    )


@blueprint.post("/sources/<int:source_id>/level")
def prefer_source(source_id: int) -> ResponseReturnValue:
    current_profile().prefer_source(source_id, cast(SourceLevel, forms.text("level")))
    return forms.back(f"#row-{source_id}")


def _label(source_id: int) -> None:
    library().sources.rename(source_id, forms.text("title"))
    library().sources.move(source_id, forms.text("folder"))


@blueprint.post("/sources/<int:source_id>")
@forms.on_mistake(source)
def change_source(source_id: int) -> ResponseReturnValue:
    sources, act = library().sources, forms.text("act")
    acts: dict[str, Callable[[int], object]] = {
        "crawl": sources.crawl_soon,
        "pause": sources.pause,
        "resume": sources.resume,
        "remove": sources.remove,
        "configure": lambda known: sources.configure(known, **_options()),
        "label": _label,
        "share": sources.share,
        "unshare": lambda known: sources.share(known, False),
        "publish": library().exports.set_public,
        "unpublish": lambda known: library().exports.set_public(known, False),
    }
    if act not in acts:
        raise BadInput(f"A source can be told to {', '.join(acts)}; not to {act[:40]!r}")
    acts[act](source_id)
    if act in ("configure", "label"):
        flash("The settings are saved.")
    return forms.go("sources", "The source is removed.") if act == "remove" else forms.back()
