"""Sources: adding them, their health and schedule, and the crawl's progress."""

from collections.abc import Callable
from typing import Any

from flask import current_app, flash, render_template, request
from flask.typing import ResponseReturnValue

from ...service import BadInput
from ...service.source_records import Added
from ..guards import require_private_permitted
from . import forms
from .base import blueprint, library
from .filters import counted, name_of
from .starters import starter_sets

PAGE_SIZE = 50


def first_run() -> str:
    return render_template("first_run.html", progress=library().sources.progress())


@blueprint.get("/sources/progress")
def progress() -> str:
    """The part of a page that is fetched again and again while a crawl runs."""
    return render_template("parts/crawl.html", progress=library().sources.progress(), watched=True)


@blueprint.get("/sources")
def sources() -> str:
    """Those that are failing come first."""
    everything, query, offset = library().sources.list(), forms.text("q").casefold(), forms.whole("offset", 0)
    found = [source for source in everything if query in f"{source.title or ''} {source.url}".casefold()]
    found.sort(key=lambda source: (not source.error, name_of(source).casefold()))
    return render_template(
        "sources.html",
        sources=everything,
        shown=found[offset : offset + PAGE_SIZE],
        onward=offset + PAGE_SIZE if offset + PAGE_SIZE < len(found) else None,
        progress=library().sources.progress(),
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
    if schedule := forms.text("schedule"):
        options["schedule"] = schedule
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
    return _report_added(library().sources.add(urls, **_options()))


@blueprint.post("/sources/starters")
@forms.on_mistake(new_source)
def add_starters() -> ResponseReturnValue:
    topics = request.form.getlist("topic")
    feeds = {url: title for topic in topics for title, url in starter_sets().get(topic, {}).items()}
    if not feeds:
        raise BadInput("Tick at least one topic")
    return _report_added([one for url, title in feeds.items() for one in library().sources.add(url, title=title)])


def _report_added(added: list[Added]) -> ResponseReturnValue:
    new = sum(one.new for one in added)
    notice = f"Added {counted(new, 'source')}." if new else "You already follow that."
    return forms.go("sources" if library().pages.any() else "today", notice)


@blueprint.post("/sources/crawl")
def crawl_all() -> ResponseReturnValue:
    library().sources.crawl_soon()
    return forms.back()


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
        progress=library().sources.progress(),
    )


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
        "publish": library().exports.set_public,
        "unpublish": lambda known: library().exports.set_public(known, False),
    }
    if act not in acts:
        raise BadInput(f"A source can be told to {', '.join(acts)}; not to {act[:40]!r}")
    acts[act](source_id)
    if act == "configure":
        flash("The settings are saved.")
    return forms.go("sources", "The source is removed.") if act == "remove" else forms.back()
