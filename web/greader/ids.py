"""The protocol's names for items, feeds, folders and states, and the streams that they stand for."""

import re
from dataclasses import replace

from flask import g

from ...common.errors import BadInput, NotFound
from ...service.sync.records import FeedId, Stream
from .base import sync

STATE = "user/-/state/com.google/"
READING_LIST, READ, STARRED = f"{STATE}reading-list", f"{STATE}read", f"{STATE}starred"
UNREAD = (f"{STATE}kept-unread", f"{STATE}unread", f"{STATE}fresh")
LABEL = "user/-/label/"

_ITEM = "tag:google.com,2005:reader/item/"
_ITEM_ID = re.compile(
    rf"(?:{re.escape(_ITEM)}(?P<long>[0-9a-f]{{1,16}})|(?P<hex>[0-9a-f]{{16}})|-?[0-9]{{1,19}})", re.I
)


def item_name(item_id: int) -> str:
    return f"{_ITEM}{item_id:016x}"


def item_id(name: str) -> int:
    """From the long form, padded or not, from sixteen hex digits, or from decimal, which is never that long here."""
    if not (match := _ITEM_ID.fullmatch(name)):
        raise BadInput("That is not an item's id")
    digits = match["long"] or match["hex"]
    number = int(digits, 16) if digits else int(name)
    return number if 0 < number < 2**63 else 0


def normalized(name: str) -> str:
    """`user/ID/` means the same as `user/-/`."""
    if match := re.match(r"user/([0-9]+)/", name):
        if match[1] != str(g.library.account_id):
            raise NotFound("That stream is another user's")
        return f"user/-/{name[match.end() :]}"
    return name


def feed_name(feed: FeedId) -> str:
    return f"feed/{feed}"


def feed_id(name: str) -> FeedId:
    """From `feed/` and either an id or the source's address."""
    kind, _, given = name.partition("/")
    if kind != "feed":
        raise BadInput("That is not a feed's id")
    return sync().feeds.get(given).id


def folder(name: str) -> str:
    if not (name := normalized(name)).startswith(LABEL) or name == LABEL:
        raise BadInput("That is not a folder's id")
    return name.removeprefix(LABEL)


def including(stream: Stream, name: str) -> Stream:
    """The part of a stream that is also in the one named."""
    if (name := normalized(name)) == READING_LIST:
        return stream
    if name == READ or name in UNREAD:
        return _with_state(stream, "read", name == READ)
    if name == STARRED:
        return _with_state(stream, "starred", True)
    feeds = _feeds_in(name)
    return replace(stream, feeds=feeds if stream.feeds is None else feeds.intersection(stream.feeds))


def excluding(stream: Stream, name: str) -> Stream:
    """The part of a stream that is not in the one named."""
    if (name := normalized(name)) == READ or name in UNREAD:
        return _with_state(stream, "read", name != READ)
    if name == STARRED:
        return _with_state(stream, "starred", False)
    feeds = {feed.id for feed in sync().feeds.all()} if stream.feeds is None else set(stream.feeds)
    return replace(stream, feeds=set() if name == READING_LIST else feeds - _feeds_in(name))


def _with_state(stream: Stream, state: str, value: bool) -> Stream:
    is_contradicted = getattr(stream, state) not in (None, value)
    return replace(stream, feeds=set()) if is_contradicted else replace(stream, **{state: value})


def _feeds_in(name: str) -> set[FeedId]:
    """Google's other states, such as `broadcast`, hold nothing. Nor does a folder that only the app has."""
    if name.startswith(STATE):
        return set()
    if name.startswith(LABEL):
        return {feed.id for feed in sync().feeds.all() if LABEL + feed.folder == name}
    return {feed_id(name)}
