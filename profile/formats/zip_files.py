"""A ZIP of exports. Nothing is written to disk, and the limits count only the files that are read."""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import IO

from ...common.csv_reader import decode
from ...common.errors import BadInput, TooLarge
from .bookmark_apps import Attachment
from .logins import HoldsLogins
from .records import ParsedFile, Record, Skip, Unrecognised
from .streams import MAX_EXPANSION, MAX_FILE_BYTES, MB, CountingStream

MAX_PARTS = 10_000
"""Files that could hold links."""

MAX_MEMBERS = 500_000
"""Files of any kind, since the ZIP's whole directory is held in memory."""

MAX_ATTACHMENT_BYTES = 10 * MB

_NOT_PARTS = re.compile(r"(^|/)(__MACOSX/|annotations/|collections/|\.)")
_OMNIVORE_PART = re.compile(r"(.*)metadata_\d+_to_\d+\.json")
_PART_SUFFIXES = {
    "",
    ".csv",
    ".tsv",
    ".txt",
    ".json",
    ".jsonl",
    ".html",
    ".htm",
    ".opml",
    ".xml",
    ".bib",
    ".ris",
    ".data",
}
_GUESS = "Not read, since the ZIP has other files that are known exports; import it by itself if it lists your links"

PartReader = Callable[[io.BufferedReader, Attachment], ParsedFile]


def read(file: IO[bytes], read_part: PartReader) -> ParsedFile:
    """`file` must be seekable, and stay open until the records have been read."""
    archive = _Archive(file)
    parts: dict[str, ParsedFile] = {}
    unread: list[Record] = []
    has_logins = False
    for member in archive.parts():
        name = member.filename
        stream = CountingStream(io.BytesIO(archive.unpack(member))).buffered()
        try:
            parts[name] = read_part(stream, partial(archive.attachment, posixpath.dirname(name)))
        except Unrecognised as error:
            has_logins |= isinstance(error, HoldsLogins)
            unread.insert(0 if isinstance(error, HoldsLogins) else len(unread), Skip(1, f"{name}: {error}"))
        except BadInput as error:
            raise type(error)(f"{name}: {error}", code=error.code) from error
    # Beside bookmarks, a browser's or a service's ZIP has other lists of addresses that no one chose.
    if has_logins or not all(part.is_guess for part in parts.values()):
        unread += [Skip(1, f"{name}: {_GUESS}") for name, part in parts.items() if part.is_guess]
        parts = {name: part for name, part in parts.items() if not part.is_guess}
    if not parts and has_logins:
        raise HoldsLogins("The ZIP holds no links, only log-ins and passwords, which are never read")
    if not parts:
        raise Unrecognised("The ZIP holds no file of links")
    formats = {part.format for part in parts.values()}
    if "likelier" in formats and len(parts) > 1:
        raise BadInput("The ZIP holds a Likelier export among other files; import that one by itself")
    return ParsedFile("+".join(sorted(formats)), chain(unread, _records(parts)))


def _records(parts: dict[str, ParsedFile]) -> Iterator[Record]:
    for name, part in parts.items():
        for record in part.records:
            yield replace(record, reason=f"{name}: {record.reason}") if isinstance(record, Skip) else record


class _Archive:
    def __init__(self, file: IO[bytes]) -> None:
        # Each file's entry in the directory starts with these bytes, and ZipFile reads them all before it can be asked.
        file.seek(0)
        if sum(block.count(b"PK\x01\x02") for block in iter(partial(file.read, 16 * MB), b"")) > MAX_MEMBERS:
            raise TooLarge(f"A ZIP may hold at most {MAX_MEMBERS:,} files")
        self._room = max(MAX_FILE_BYTES, MAX_EXPANSION * file.tell())
        with _damage_explained():
            self._zip = zipfile.ZipFile(file)
        self._members = {member.filename: member for member in self._zip.infolist()}

    def parts(self) -> list[zipfile.ZipInfo]:
        """The files that could hold links."""
        if {"[Content_Types].xml", "mimetype"} & self._members.keys():
            raise Unrecognised("The file is a workbook or document; save it as CSV")
        homes = {match[1] for name in self._members if (match := _OMNIVORE_PART.fullmatch(name))}
        attachments = tuple(f"{home}content/" for home in homes)
        parts = [
            member
            for name, member in sorted(self._members.items())
            if member.file_size
            and not (_NOT_PARTS.search(name) or name.startswith(attachments))
            and posixpath.splitext(name)[1].lower() in _PART_SUFFIXES
        ]
        if len(parts) > MAX_PARTS:
            raise TooLarge(f"A ZIP may hold at most {MAX_PARTS:,} files of links")
        if sum(member.file_size for member in parts) > MAX_FILE_BYTES:
            raise TooLarge(f"A ZIP's files of links may unpack to at most {MAX_FILE_BYTES // MB} MB")
        return parts

    def attachment(self, folder: str, path: str) -> str:
        member = self._members.get(posixpath.join(folder, path))
        if not member or member.file_size > MAX_ATTACHMENT_BYTES:
            return ""
        self._room -= member.file_size
        if self._room < 0:
            raise TooLarge(f"A ZIP may unpack to {MAX_FILE_BYTES // MB} MB or {MAX_EXPANSION} times its size")
        return decode(self.unpack(member))

    def unpack(self, member: zipfile.ZipInfo) -> bytes:
        if member.flag_bits & 1:
            raise BadInput("The ZIP has a password; unpack it, and import the files inside")
        # Only these two methods let the unpacked size be bounded while reading.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadInput("The ZIP is packed by an unusual method; unpack it, and import the files inside")
        with _damage_explained(), self._zip.open(member) as part:
            return CountingStream(part).read(member.file_size) or b""


@contextmanager
def _damage_explained() -> Generator[None]:
    try:
        yield
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError, OverflowError) as error:
        raise BadInput("The ZIP is damaged or cut short; download or export it again") from error
