"""Subscriptions and folders. Anyone may list them, and the owner may change them."""

from collections import defaultdict
from functools import partial

from flask import Response, current_app

from ...common.errors import BadInput
from ...service.sync.records import Feed, FeedCount, OwnFeed
from . import ids
from .base import API, blueprint, changes, json, required, sync, values


@blueprint.get(f"{API}/subscription/list")
def list_subscriptions() -> Response:
    subscriptions = [
        {
            "id": ids.feed_name(feed.id),
            "title": feed.title,
            "categories": [{"id": ids.LABEL + feed.folder, "label": feed.folder}],
            "url": feed.url,
            "htmlUrl": feed.site_url,
            "iconUrl": "",
            "sortid": f"{place:08X}",
        }
        for place, feed in enumerate(sync().feeds.all())
    ]
    return json({"subscriptions": subscriptions})


@blueprint.get(f"{API}/tag/list")
def list_tags() -> Response:
    folders = dict.fromkeys(feed.folder for feed in sync().feeds.all())
    labels = [{"id": ids.LABEL + folder, "label": folder, "type": "folder"} for folder in folders]
    return json({"tags": [{"id": ids.STARRED}, *labels]})


@blueprint.get(f"{API}/unread-count")
def unread_count() -> Response:
    streams: dict[str, list[FeedCount]] = defaultdict(list)
    for feed, count in sync().unread_counts().items():
        streams[ids.feed_name(feed.id)].append(count)
        streams[ids.LABEL + feed.folder].append(count)
        if feed.id != OwnFeed.SAVED:
            streams[ids.READING_LIST].append(count)
    counts = {
        name: {
            "id": name,
            "count": sum(part.unread for part in parts),
            "newestItemTimestampUsec": str(max(part.newest for part in parts) * 10**6),
        }
        for name, parts in streams.items()
    }
    return json({"max": counts[ids.READING_LIST]["count"], "unreadcounts": list(counts.values())})


@blueprint.post(f"{API}/subscription/quickadd")
@changes
def quick_add() -> Response:
    address = required("quickadd")
    try:
        [feed] = _subscribe([address])
    except BadInput as error:
        return json({"numResults": 0, "query": address, "error": str(error)})
    return json({"numResults": 1, "query": address, "streamId": ids.feed_name(feed.id), "streamName": feed.title})


@blueprint.post(f"{API}/subscription/edit")
@changes
def edit_subscription() -> None:
    required("s")
    action, names = required("ac"), values().getlist("s")
    title = values().get("t") if len(names) == 1 else None
    into, out_of = (ids.folder(values()[name]) if values().get(name) else None for name in "ar")
    if action == "subscribe":
        _subscribe(names, title, into)
    elif action == "unsubscribe":
        sync().feeds.unsubscribe(list(map(ids.feed_id, names)))
    elif action == "edit":
        sync().feeds.edit(list(map(ids.feed_id, names)), title=title, into=into, out_of=out_of)
    else:
        raise BadInput("The parameter ac must be subscribe, unsubscribe or edit")


@blueprint.post(f"{API}/rename-tag")
@changes
def rename_tag() -> None:
    sync().feeds.empty_folder(_asked_folder(), ids.folder(required("dest")))


@blueprint.post(f"{API}/disable-tag")
@changes
def disable_tag() -> None:
    sync().feeds.empty_folder(_asked_folder(), None)


def _asked_folder() -> str:
    return values().get("t") or ids.folder(required("s"))


def _subscribe(names: list[str], title: str | None = None, folder: str | None = None) -> list[Feed]:
    """An app cannot ask for a private address to be allowed, so one is if the server was started to permit that."""
    subscribe = partial(sync().feeds.subscribe, [name.removeprefix("feed/") for name in names])
    try:
        return subscribe(title=title, folder=folder)
    except BadInput as error:
        if error.code != "private_address" or not current_app.config["PERMIT_PRIVATE"] or len(names) > 1:
            raise
    return subscribe(title=title, folder=folder, allow_private=True)
