"""Everything that an account has, as the lines of an export. Call inside `db.read()`."""

import json
from collections.abc import Iterator
from dataclasses import fields
from itertools import chain
from typing import IO

import msgspec

from ...common.addresses import key_of
from ...common.records import OWNER
from ...profile.formats.archive import VERSION, EndLine, Line, MarkLine, PageLine, ProfileLine, RatingLine, SourceLine
from ...profile.formats.records import SourceOptions
from ...store import exports, predetermined, public_feeds
from ..context import Context
from ..profiles import Profile, Profiles
from ..sources import Sources


def write(context: Context, out: IO[bytes]) -> None:
    out.write(json.dumps({"likelier": VERSION}).encode() + b"\n")
    for line in chain(_lines(context), [EndLine()]):
        out.write(msgspec.json.encode(line) + b"\n")


def _lines(context: Context) -> Iterator[Line]:
    """A source comes before its pages, and a profile before its ratings and marks."""
    db = context.db
    sources = Sources(context).list() if context.account == OWNER else []
    public = set(public_feeds.public_sources(db))
    for source in sources:
        options = SourceOptions(*(getattr(source, option.name) for option in fields(SourceOptions)))
        yield SourceLine(source.url, source.title, options, source.paused, source.id in public)
    addresses = {source.id: source.url for source in sources}
    for page in exports.pages_of(db, context.account):
        # A page's other keys may hold the secret in a source's address.
        keys = _own_key_first(page["url"], page["keys"])[: None if context.account == OWNER else 1]
        yield PageLine(**page | {"source": addresses.get(page["source"]), "keys": keys})
    for name in Profiles(context).names():
        yield from _profile_lines(context, Profiles(context).get(name))


def _own_key_first(url: str, keys: list[str]) -> list[str]:
    """The first key decides whether another library already has the page, and is how other lines name it."""
    if len(keys) == 1:
        return keys
    own = key_of(url, fragment=True), key_of(url)
    return sorted(keys, key=lambda key: own.index(key) if key in own else len(own))


def _profile_lines(context: Context, profile: Profile) -> Iterator[Line]:
    db, name = context.db, profile.name
    ratings = exports.ratings_of(db, profile.id)
    marks, shown = exports.marks_of(db, profile.id), exports.shown_to(db, profile.id)
    pages = exports.keys_of(db, {row[0] for row in (*ratings, *marks, *shown)})
    keys = {page: _own_key_first(*known)[0] for page, known in pages.items()}
    days = [(day, keys[page]) for page, day in shown if page in keys]
    yield ProfileLine(name, profile.settings(), profile.mutes(), predetermined.is_profiling(db, profile.id), days)
    yield from (RatingLine(name, keys[page], stars, bool(imported), at) for page, stars, imported, at in ratings)
    yield from (MarkLine(name, keys[page], mark, at) for page, mark, at in marks)
