"""Likelier's own export: JSON Lines between a first line that names the format and a last one that closes it.

Unlike the other formats, a fault in any line refuses the whole file, since half of a library is not a copy of it.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from ...common.addresses import as_typed
from ...common.errors import BadInput
from ...common.records import PageKind, Predetermined, Settings
from ..validation import MAX_MUTES, check_mute, check_name, check_phrase, check_scorer
from .records import (
    ImportedMark,
    ImportedPage,
    ImportedProfile,
    ImportedRating,
    ImportedSource,
    Origin,
    ParsedFile,
    Record,
    SourceOptions,
    Vote,
)

VERSION = 1

Time = Annotated[int, Meta(gt=-(2**35), lt=2**37)]

_START = re.compile(r'\s*\{\s*"likelier"\s*:\s*(\d{1,9})\s*\}')
_OWN_FIELDS = (
    ('"keys":', '"first_seen":', '"private":', '"predetermined":'),
    ('"options":', '"allow_private":', '"paused":', '"public":'),
)


class SourceLine(Struct, tag="source"):
    url: str
    title: str | None
    options: SourceOptions
    paused: bool
    public: bool


class PageLine(Struct, tag="page"):
    url: str
    keys: Annotated[list[str], Meta(min_length=1)]
    title: str
    text: str
    language: Annotated[str, Meta(max_length=35)] | None
    published: Time | None
    first_seen: Time
    kind: PageKind
    private: bool
    source: str | None
    predetermined: Predetermined


class ProfileLine(Struct, tag="profile"):
    name: str
    settings: Settings
    mutes: Annotated[list[tuple[str, str]], Meta(max_length=MAX_MUTES)]
    profiling: bool
    shown: list[tuple[Time, str]]


class RatingLine(Struct, tag="rating"):
    profile: str
    key: str
    rating: Annotated[int, Meta(ge=1, le=5)]
    imported: bool
    at: Time


class MarkLine(Struct, tag="mark"):
    profile: str
    key: str
    mark: Literal["saved", "hidden"]
    at: Time


class EndLine(Struct, tag="end"):
    pass


Line = SourceLine | PageLine | ProfileLine | RatingLine | MarkLine

_decoder = msgspec.json.Decoder(Line | EndLine)


def starts(head: str) -> bool:
    match = _START.match(head)
    if match and int(match[1]) > VERSION:
        raise BadInput("The export was written by a newer release of Likelier; upgrade Likelier to import it")
    # Read as mere JSON Lines, its bookmarks would become everyone's pages and its ratings would be left behind.
    if not match and any(all(field in head for field in fields) for fields in _OWN_FIELDS):
        raise BadInput("The export has lost its first line, or was reformatted; import it as Likelier wrote it")
    return bool(match)


def read(lines: Iterator[tuple[int, str]]) -> ParsedFile:
    return ParsedFile("likelier", _records(lines))


def _records(lines: Iterator[tuple[int, str]]) -> Iterator[Record]:
    next(lines)
    source_rows: dict[str | None, int] = {}
    profiles: set[str] = set()
    for row, text in lines:
        try:
            line = _decoder.decode(text)
            if isinstance(line, EndLine):
                if next(lines, None):
                    raise BadInput("more follows its end")
                return
            if isinstance(line, SourceLine):
                source_rows[line.url] = row
            elif isinstance(line, ProfileLine):
                profiles.add(line.name)
            elif isinstance(line, RatingLine | MarkLine) and line.profile not in profiles:
                raise BadInput("it names an unknown profile")
            yield _record(row, line, source_rows)
        except (msgspec.DecodeError, BadInput, UnicodeError, RecursionError) as error:
            raise BadInput(f"Line {row} of the export is damaged ({error!s:.200}); nothing was imported") from error
    raise BadInput("The export is cut short; nothing was imported")


def _record(row: int, line: Line, source_rows: dict[str | None, int]) -> Record:
    match line:
        case SourceLine():
            return ImportedSource(row, as_typed(line.url), line.title, None, line.options, line.paused, line.public)
        case PageLine():
            key, *aliases = line.keys
            origin = Origin(
                tuple(aliases), line.language, line.first_seen, source_rows.get(line.source), line.predetermined
            )
            url = as_typed(line.url)
            page = ImportedPage(row, url, key, line.title, line.text, published=line.published, origin=origin)
            return replace(page, kind=line.kind, private=line.private)
        case ProfileLine():
            check_scorer(line.settings.scorer)
            check_phrase(line.settings.phrase)
            mutes = [(kind, check_mute(kind, value)) for kind, value in line.mutes]
            return ImportedProfile(row, check_name(line.name), line.settings, mutes, line.profiling, line.shown)
        case RatingLine():
            return ImportedRating(row, line.profile, line.key, Vote(line.rating, line.imported, line.at))
        case MarkLine():
            return ImportedMark(row, line.profile, line.key, line.mark, line.at)
