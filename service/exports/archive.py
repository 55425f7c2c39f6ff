"""Everything that an account has, as the lines of an export. Call inside `db.read()`."""

import json
from collections.abc import Callable, Iterator
from dataclasses import fields
from itertools import chain
from typing import IO, Any

import msgspec

from ...common.addresses import key_of
from ...common.records import OWNER
from ...profile.formats import archive_lines as lines
from ...profile.formats.records import SourceOptions
from ...store import exports, levels, notes, page_states, predetermined, public_feeds
from ..context import Context
from ..profiles import Profile, Profiles
from ..source_records import Source
from ..sources import Sources


def write(context: Context, out: IO[bytes]) -> None:
    out.write(json.dumps({"likelier": lines.VERSION}).encode() + b"\n")
    for line in chain(_lines(context), [lines.EndLine()]):
        out.write(msgspec.json.encode(line) + b"\n")


def _lines(context: Context) -> Iterator[lines.Line]:
    """A source comes before its pages, and a profile before all that it has recorded."""
    db = context.db
    sources = {source.id: source for source in Sources(context).list()}
    own_sources = sources if context.account == OWNER else {}
    public = set(public_feeds.public_sources(db))
    for source in own_sources.values():
        options = SourceOptions(*(getattr(source, option.name) for option in fields(SourceOptions)))
        is_public = source.id in public
        yield lines.SourceLine(
            source.url, source.title, options, source.paused, is_public, source.folder, source.private
        )
    addresses = {source.id: source.url for source in own_sources.values()}
    for page in exports.pages_of(db, context.account):
        # A page's other keys may hold the secret in a source's address.
        keys = _own_key_first(page["url"], page["keys"])[: None if context.account == OWNER else 1]
        yield lines.PageLine(**page | {"source": addresses.get(page["source"]), "keys": keys})
    for name in Profiles(context).names():
        yield from _profile_lines(context, Profiles(context).get(name), sources)


def _own_key_first(url: str, keys: list[str]) -> list[str]:
    """The first key decides whether another library already has the page, and is how other lines name it."""
    if len(keys) == 1:
        return keys
    own = key_of(url, fragment=True), key_of(url)
    return sorted(keys, key=lambda key: own.index(key) if key in own else len(own))


def _profile_lines(context: Context, profile: Profile, sources: dict[int, Source]) -> Iterator[lines.Line]:
    db, name = context.db, profile.name
    yield lines.ProfileLine(name, profile.settings(), profile.mutes(), predetermined.is_profiling(db, profile.id))
    for source_id, level in sorted(levels.sources(db, profile.id).items()):
        if level != "normal" and (source := sources.get(source_id)):
            yield lines.SourcePreferenceLine(name, source.url, source.title, level)
    ratings = [(page, stars, bool(imported), at) for page, stars, imported, at in exports.ratings_of(db, profile.id)]
    rows: dict[Callable[..., lines.Line], list[Any]] = {
        lines.RatingLine: ratings,
        lines.NoteLine: notes.of_profile(db, profile.id),
        lines.MarkLine: exports.marks_of(db, profile.id),
    }
    rows |= {line: page_states.of(db, kind, profile.id) for kind, line in lines.PAGE_STATES.items()}
    pages = exports.keys_of(db, {row[0] for of_kind in rows.values() for row in of_kind})
    keys = {page: _own_key_first(*known)[0] for page, known in pages.items()}
    for line, of_kind in rows.items():
        yield from (line(name, keys[page], *values) for page, *values in of_kind if page in keys)
