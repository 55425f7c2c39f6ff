"""Latest entries, and their read state."""

from typing import Annotated, Literal, TypedDict

from msgspec import Meta, Struct

from ...service.latest.results import Entries, MarkedRead, UnreadCounts
from .fields import Body, Limit, ProfileName, doc
from .routing import library, route

Folder = Annotated[str, doc("Only the sources in this folder.")]
SourceRef = Annotated[str, doc("Only this source, by its `id` or its address.")]


class LatestList(Struct):
    folder: Folder | None = None
    source: SourceRef | None = None
    unread: Annotated[bool, doc("Only unread entries.")] = False
    order: Annotated[Literal["newest", "best"], doc("By date, or by how well they match the profile.")] = "newest"
    limit: Limit = 20
    cursor: Annotated[str, doc("An earlier answer's `next`, with the same filters and order.")] | None = None


class MarkAll(Body):
    folder: Folder | None = None
    source: SourceRef | int | None = None
    up_to: Annotated[int, doc("The `up_to` of the list that was shown.")] | None = None


class UndoMarkAll(Body):
    undo: Annotated[int, Meta(description="The `undo` that marking them answered with.", examples=[1])]


class MadeUnread(TypedDict):
    count: int


@route("GET", "/profiles/<name>/latest")
def latest(name: ProfileName, query: LatestList) -> Entries:
    """Entries, newest first.

    Hidden pages are left out. Mutes do not apply.
    """
    filters = {"folder": query.folder, "source": query.source, "unread": query.unread}
    return library().profile(name).latest(**filters, order=query.order, limit=query.limit, cursor=query.cursor)


@route("GET", "/profiles/<name>/latest/unread")
def unread_counts(name: ProfileName) -> UnreadCounts:
    """How many entries are unread, by source and by folder."""
    return library().profile(name).unread_counts()


@route("POST", "/profiles/<name>/latest/read")
def mark_all_read(name: ProfileName, body: MarkAll) -> MarkedRead:
    """Mark all of a list's entries as read."""
    return library().profile(name).mark_all_read(folder=body.folder, source=body.source, up_to=body.up_to)


@route("POST", "/profiles/<name>/latest/read/undo")
def undo_mark_all_read(name: ProfileName, body: UndoMarkAll) -> MadeUnread:
    """Make those entries unread again, but for any read since."""
    return {"count": library().profile(name).undo_mark_all_read(body.undo)}
