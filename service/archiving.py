"""Everything that an account has, as the lines of an export. Call inside `db.read()`."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from ..common.addresses import key_of
from ..common.records import OWNER
from ..profile.formats.archive import Line, MarkLine, PageLine, ProfileLine, RatingLine, SourceLine
from ..profile.formats.entries import Options
from ..store import exports, outlets, predetermined
from .context import Context
from .profiles import Profile, Profiles
from .sources import Sources


def lines_of(context: Context) -> Iterator[Line]:
    db = context.db
    sources = Sources(context).list() if context.account == OWNER else []
    public = set(outlets.public_sources(db))
    for source in sources:
        options = Options(*(getattr(source, option.name) for option in fields(Options)))
        yield SourceLine(source.url, source.title, options, source.paused, source.id in public)
    addresses = {source.id: source.url for source in sources}
    for page in exports.pages_of(db, context.account):
        yield PageLine(**page | {"source": addresses.get(page["source"]), "keys": _own_key_first(page)})
    for name in Profiles(context).names():
        yield from _profile_lines(context, Profiles(context).get(name))


def _own_key_first(page: dict[str, Any]) -> list[str]:
    """The first key decides whether another library already has the page."""
    if len(page["keys"]) == 1:
        return page["keys"]
    own = key_of(page["url"], fragment=True), key_of(page["url"])
    return sorted(page["keys"], key=lambda key: own.index(key) if key in own else len(own))


def _profile_lines(context: Context, profile: Profile) -> Iterator[Line]:
    db, name = context.db, profile.name
    profiling = predetermined.is_profiling(db, profile.id)
    yield ProfileLine(name, profile.settings(), profile.mutes(), profiling, exports.shown_to(db, profile.id))
    for key, _, _, stars, imported, at in exports.ratings_of(db, profile.id):
        yield RatingLine(name, key, stars, bool(imported), at)
    for key, mark, at in exports.marks_of(db, profile.id):
        yield MarkLine(name, key, mark, at)
