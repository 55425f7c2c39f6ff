"""Likelier's own export: JSON Lines between a first line that names the format and a last one that closes it.

Unlike the other formats, a fault in any line refuses the whole file, since half of a library is not a copy of it.
"""

import re
from collections.abc import Iterator

import msgspec

from ...common.addresses import as_typed
from ...common.errors import BadInput
from ...common.private_addresses import has_secret_parameter, looks_private
from ..validation import check_mute, check_name, check_phrase, check_scorer
from . import archive_lines as lines
from .details import details_in
from .records import (
    ImportedMark,
    ImportedNote,
    ImportedPage,
    ImportedPageState,
    ImportedPreference,
    ImportedProfile,
    ImportedRating,
    ImportedSource,
    Markup,
    Origin,
    ParsedFile,
    Record,
    Vote,
)

_START = re.compile(r'\s*\{\s*"likelier"\s*:\s*(\d{1,9})\s*\}')
_OWN_FIELDS = (
    ('"keys":', '"first_seen":', '"private":', '"predetermined":'),
    ('"options":', '"allow_private":', '"paused":', '"public":'),
)
_KINDS = {line: kind for kind, line in lines.PAGE_STATES.items()}

_decoder = msgspec.json.Decoder(lines.Line | lines.EndLine)


def version_in(head: str) -> int | None:
    """The format of the export that starts like this, if it is one."""
    match = _START.match(head)
    if match and int(match[1]) > lines.VERSION:
        raise BadInput("The export was written by a newer release of Likelier; upgrade Likelier to import it")
    # Read as mere JSON Lines, its bookmarks would become everyone's pages and its ratings would be left behind.
    if not match and any(all(field in head for field in fields) for fields in _OWN_FIELDS):
        raise BadInput("The export has lost its first line, or was reformatted; import it as Likelier wrote it")
    return int(match[1]) if match else None


def read(texts: Iterator[tuple[int, str]], version: int) -> ParsedFile:
    return ParsedFile("likelier", _records(texts, version))


def _records(texts: Iterator[tuple[int, str]], version: int) -> Iterator[Record]:
    next(texts)
    source_rows: dict[str | None, int] = {}
    profiles: set[str] = set()
    unread_notes: dict[str, str] = {}
    for row, text in texts:
        try:
            line = _decoder.decode(text)
            if isinstance(line, lines.EndLine):
                if next(texts, None):
                    raise BadInput("more follows its end")
                return
            if isinstance(line, lines.SourceLine):
                source_rows[line.url] = row
            elif isinstance(line, lines.ProfileLine):
                profiles.add(line.name)
            elif not isinstance(line, lines.PageLine) and line.profile not in profiles:
                raise BadInput("it names an unknown profile")
            if version == 1:
                _upgrade(line)
            record = _record(row, line, source_rows)
            if version < 3:
                _pass_on_note(record, unread_notes)
            yield record
        except (msgspec.DecodeError, BadInput, ValueError, RecursionError) as error:
            if not text.endswith("\n"):
                break
            raise BadInput(f"Line {row} of the export is damaged ({error!s:.200}); nothing was imported") from error
    raise BadInput("The export is cut short; nothing was imported", code="file_cut_short")


def _upgrade(line: lines.Line) -> None:
    """Format 1 does not say what is private, so that is judged by the addresses, as for an old library."""
    if isinstance(line, lines.SourceLine):
        line.private = looks_private(line.url)
    elif isinstance(line, lines.PageLine) and not line.private:
        line.owner_only = looks_private(line.source) if line.source else has_secret_parameter(line.url)


def _pass_on_note(record: Record, unread_notes: dict[str, str]) -> None:
    """Formats 1 and 2 have a note only as the text of a link that has no other."""
    if isinstance(record, ImportedPage) and record.private and record.kind in ("bookmark", "title"):
        unread_notes[record.key] = record.text
    elif isinstance(record, ImportedRating):
        record.notes = unread_notes.get(record.key, "")


def _record(row: int, line: lines.Line, source_rows: dict[str | None, int]) -> Record:
    match line:
        case lines.SourceLine():
            url = as_typed(line.url)
            return ImportedSource(
                row, url, line.title, line.folder, line.options, line.paused, line.public, line.private
            )
        case lines.PageLine():
            return _page(row, line, source_rows.get(line.source))
        case lines.ProfileLine():
            check_scorer(line.settings.scorer)
            check_phrase(line.settings.phrase)
            mutes = [(kind, check_mute(kind, value)) for kind, value in line.mutes]
            return ImportedProfile(row, check_name(line.name), line.settings, mutes, line.profiling)
        case lines.SourcePreferenceLine():
            return ImportedPreference(row, line.profile, as_typed(line.source), line.title, line.level)
        case lines.RatingLine():
            return ImportedRating(row, line.profile, line.key, Vote(line.rating, line.imported, line.at))
        case lines.NoteLine():
            return ImportedNote(row, line.profile, line.key, line.text)
        case lines.MarkLine():
            return ImportedMark(row, line.profile, line.key, line.mark, line.at)
        case _:
            return ImportedPageState(row, line.profile, line.key, _KINDS[type(line)], msgspec.structs.astuple(line)[2:])


def _page(row: int, line: lines.PageLine, source_row: int | None) -> ImportedPage:
    key, *aliases = line.keys
    details = {
        "authors": line.authors,
        "image": line.image,
        "commentsurl": line.comments_url,
        "enclosure": line.enclosure,
    }
    return ImportedPage(
        row,
        as_typed(line.url),
        key,
        line.title,
        line.text,
        line.html,
        Markup.STORED,
        published=line.published,
        details=details_in(details),
        kind=line.kind,
        private=line.private,
        origin=Origin(tuple(aliases), line.language, line.first_seen, source_row, line.predetermined, line.owner_only),
    )
