"""Listing, fetching and marking items."""

import re
import time
from dataclasses import replace
from typing import Any

from flask import Response, current_app, g, request

from ...common.errors import BadInput
from ...service.exports.atom import AtomEntry, atom
from ...service.sync import MAX_ITEMS
from ...service.sync.records import Position, Stream, SyncItem
from . import ids
from .base import API, blueprint, changes, edit_token, json, required, sync, values, whole

MAX_IDS = 50_000
"""The most ids in one response. The rest follow by its continuation."""

_DEFAULT_COUNT = 20
# The one known client that calls an enclosure's address `url`, and fails on the protocol's own `href`.
_WITHOUT_HREF = "Google Reader Python Client"


@blueprint.route(f"{API}/stream/items/ids", methods=["GET", "POST"])
def item_ids() -> Response:
    found, continuation = _window(values().get("s") or ids.READING_LIST, MAX_IDS)
    return json({"itemRefs": [{"id": str(item)} for _, item in found]} | continuation)


@blueprint.route(f"{API}/stream/items/contents", methods=["GET", "POST"])
def item_contents() -> Response:
    return json(_contents(ids.READING_LIST, sync().items(_asked_items())))


@blueprint.route(f"{API}/stream/contents", methods=["GET", "POST"])
@blueprint.route(f"{API}/stream/contents/", methods=["GET", "POST"])
@blueprint.route(f"{API}/stream/contents/<path:name>", methods=["GET", "POST"], merge_slashes=False)
def stream_contents(name: str = "") -> Response:
    name = name or values().get("s") or ids.READING_LIST
    found, continuation = _window(name, MAX_ITEMS)
    return json(_contents(name, sync().items([item for _, item in found])) | continuation)


@blueprint.get("/reader/atom/<path:name>", merge_slashes=False)
def stream_atom(name: str) -> Response:
    found, _ = _window(name, MAX_ITEMS)
    entries = [
        AtomEntry(ids.item_name(one.id), one.item, list(map(_atom_category, _atom_states(one))))
        for one in sync().items([item for _, item in found])
    ]
    feed_id = f"tag:google.com,2005:reader/{name}"
    document = atom(feed_id, _title(name), entries, home=request.url_root, address=request.base_url)
    return Response(document, mimetype="application/atom+xml")


@blueprint.post(f"{API}/edit-tag")
@changes
def edit_tag() -> None:
    """Items have no labels here, and no states but these two, so any other tag is ignored."""
    added, removed = ({ids.normalized(tag) for tag in values().getlist(name)} for name in "ar")
    if not added and not removed:
        raise BadInput("The parameter a or r is missing")
    read = _change(ids.READ in added, ids.READ in removed or not added.isdisjoint(ids.UNREAD))
    if read is None and not removed.isdisjoint(ids.UNREAD):
        read = True
    sync().mark(_asked_items(), read=read, starred=_change(ids.STARRED in added, ids.STARRED in removed))


def _change(on: bool, off: bool) -> bool | None:
    if on and off:
        raise BadInput("A state cannot be both added and removed")
    return on if on or off else None


@blueprint.post(f"{API}/mark-all-as-read")
@changes
def mark_all_as_read() -> None:
    """`ts` is the date of the newest item to mark. An older one that the app has not been offered stays unread too."""
    stream = ids.including(Stream(), required("s"))
    if newest := _time("ts"):
        sync().mark_all_read(replace(stream, before=newest + 1), up_to=_offered().get(edit_token()))
    else:
        sync().mark_all_read(stream)


def _offered() -> dict[str, int]:
    """For each app, by its token, the last page that had arrived when it last listed items."""
    return current_app.extensions.setdefault("greader_offered", {})


def _asked_items() -> list[int]:
    required("i")
    return list(map(ids.item_id, values().getlist("i")))


def _window(name: str, most: int) -> tuple[list[Position], dict[str, str]]:
    """The items of a stream that the request asks for, and the continuation if there are more."""
    newest = _time("nt")
    stream = Stream(
        arrived_since=_time("ot"),
        before=newest + 1 if newest else None,
        after=_continuation(),
        oldest_first=values().get("r") == "o",
    )
    for included in filter(None, (name, *values().getlist("it"))):
        stream = ids.including(stream, included)
    for excluded in filter(None, values().getlist("xt")):
        stream = ids.excluding(stream, excluded)
    count = min(whole("n") or _DEFAULT_COUNT, most)
    _offered()[edit_token()] = sync().last_id()
    found = sync().item_ids(stream, count + 1)
    return found[:count], {"continuation": "{}_{}".format(*found[count - 1])} if len(found) > count else {}


def _time(name: str) -> int | None:
    """Seconds since the epoch. Apps also send milliseconds and microseconds."""
    value = whole(name)
    while value and value > 10**11:
        value //= 1000
    return value


def _continuation() -> Position | None:
    if not (given := values().get("c")):
        return None
    if not (match := re.fullmatch("(-?[0-9]{1,18})_([0-9]{1,18})", given)):
        raise BadInput("That is not a continuation from this server")
    return Position(int(match[1]), int(match[2]))


def _title(name: str) -> str:
    return sync().feeds.get(ids.feed_id(name)).title if name.startswith("feed/") else name.rpartition("/")[2]


def _contents(name: str, found: list[SyncItem]) -> dict[str, Any]:
    address_keys = ("url",) if request.user_agent.string.startswith(_WITHOUT_HREF) else ("href", "url")
    return {
        "direction": "ltr",
        "id": name,
        "title": _title(name),
        "self": [{"href": request.base_url}],
        "author": g.library.accounts.current().name,
        "updated": int(time.time()),
        "items": [_item(one, address_keys) for one in found],
    }


def _item(one: SyncItem, address_keys: tuple[str, ...]) -> dict[str, Any]:
    item, feed, enclosure, url = one.item, one.feed, one.item.page.enclosure, one.item.url
    body = {"direction": "ltr", "content": item.html}
    enclosures = [dict.fromkeys(address_keys, enclosure.url) | {"type": enclosure.type or ""}] if enclosure else []
    return {
        "id": ids.item_name(one.id),
        "title": item.title,
        "author": ", ".join(item.page.authors),
        "published": item.date,
        "updated": item.date,
        "timestampUsec": str(item.date * 10**6),
        "crawlTimeMsec": str(item.arrived * 1000),
        "canonical": [{"href": url}],
        "alternate": [{"href": url, "type": "text/html"}],
        "summary": body,  # Some apps read only this, and others only `content`.
        "content": body,
        "enclosure": enclosures,
        "categories": [*_states(one), ids.LABEL + feed.folder],
        "origin": {"streamId": ids.feed_name(feed.id), "title": feed.title, "htmlUrl": feed.site_url},
    }


def _states(one: SyncItem) -> list[str]:
    return [state for state, on in ((ids.READING_LIST, True), (ids.READ, one.read), (ids.STARRED, one.starred)) if on]


def _atom_states(one: SyncItem) -> list[str]:
    """newsboat keeps its own read state unless an entry says either `read` or `fresh`."""
    return _states(one) if one.read else [*_states(one), f"{ids.STATE}fresh"]


def _atom_category(state: str) -> dict[str, str]:
    return {"term": state, "label": state.removeprefix(ids.STATE), "scheme": "http://www.google.com/reader/"}
