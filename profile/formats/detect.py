"""Telling a file's format from its content, and unpacking it."""

import gzip
import io
import itertools
import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath

from ...common.csv_reader import decode
from ...common.errors import BadInput, TooLarge
from . import archive, bookmarks_html, csv_files, json_files, logins, opml
from .records import ParsedFile, Record, Skip, Unrecognised, is_a_feed
from .streams import HEAD, MAX_FILE_BYTES, MB, CountingStream, numbered_lines, whole

MAX_PARTS = 1000
"""Files in a ZIP."""

MAX_ROWS = 1_000_000
"""For every format but JSON Lines."""

FORMATS = (
    "browser bookmarks, OPML, exports from Pocket, Instapaper, Raindrop, Pinboard and Likelier, starred items, "
    "JSON Lines pages, a CSV with a url column, and one address a line"
)

_MARKUP = re.compile(r"\s*<[!?a-zA-Z]")
_JSON = re.compile(r'\s*(\{|\[\s*[\]{"])')
_FEED = re.compile(r"<(rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]")
_NOT_PARTS = re.compile(r"(^|/)(__MACOSX/|annotations/|collections/|\.)")
_PART_SUFFIXES = {"", ".csv", ".tsv", ".txt", ".json", ".jsonl", ".html", ".htm", ".opml", ".xml", ".data"}


def read(file: CountingStream) -> ParsedFile:
    """A file's format and its records. Reading the records can still raise, when the file turns out to be damaged."""
    stream = file.buffered()
    if stream.peek(2).startswith(b"\x1f\x8b"):
        stream = CountingStream(gzip.GzipFile(fileobj=stream), packed=file).buffered()
    try:
        return _zip(whole(stream)) if stream.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06")) else _unpacked(stream)
    except Unrecognised as error:
        if error.code != Unrecognised.code:
            raise
        raise Unrecognised(f"{error}. Likelier reads {FORMATS}") from error


def _unpacked(stream: io.BufferedReader) -> ParsedFile:
    head = decode(stream.peek(HEAD))
    if not head or (head.isspace() and len(head) < HEAD // 4):
        raise Unrecognised("The file is empty")
    if head.count("\0", 0, 1000) > 1:
        raise Unrecognised("The file is not text")
    if archive.starts(head):
        return archive.read(numbered_lines(stream))
    if json_files.is_lines(head):
        logins.refuse_json(head)
        return json_files.read_lines(numbered_lines(stream))
    parsed = _read_text(decode(whole(stream)), head)
    return ParsedFile(parsed.format, _limited(iter(parsed.records)))


def _read_text(text: str, head: str) -> ParsedFile:
    if _JSON.match(head):
        return json_files.read(text)
    if not _MARKUP.match(head):
        return csv_files.read(text)
    if opml.START.search(head):
        return opml.read(text)
    if format := bookmarks_html.format_of(head):
        return bookmarks_html.read(text, format)
    if _FEED.search(head):
        raise is_a_feed()
    raise Unrecognised("The file is HTML or XML, but not a list of bookmarks or feeds")


def _limited(records: Iterator[Record]) -> Iterator[Record]:
    yield from itertools.islice(records, MAX_ROWS)
    if next(records, None):
        raise TooLarge(f"A file may have at most {MAX_ROWS:,} rows, unless it is JSON Lines")


def _zip(data: bytes) -> ParsedFile:
    read_parts: dict[str, ParsedFile] = {}
    unread: list[Record] = []
    has_logins = False
    for name, part in _parts(data):
        try:
            read_parts[name] = _unpacked(CountingStream(io.BytesIO(part)).buffered())
        except Unrecognised as error:
            has_logins |= isinstance(error, logins.HoldsLogins)
            unread.append(Skip(1, f"{name}: {error}"))
        except BadInput as error:
            raise type(error)(f"{name}: {error}") from error
    if has_logins and not read_parts:
        raise logins.HoldsLogins("The ZIP holds no links, only log-ins and passwords, which are never read")
    if not read_parts:
        raise Unrecognised("The ZIP holds no file of links")
    formats = {part.format for part in read_parts.values()}
    if "likelier" in formats and len(read_parts) > 1:
        raise BadInput("The ZIP holds a Likelier export among other files; import that one by itself")
    records = (
        Skip(record.row, f"{name}: {record.reason}") if isinstance(record, Skip) else record
        for name, part in read_parts.items()
        for record in part.records
    )
    return ParsedFile("+".join(sorted(formats)), _limited(itertools.chain(unread, records)))


def _parts(data: bytes) -> Iterator[tuple[str, bytes]]:
    """The name and bytes of each file that could hold links. Nothing is written to disk."""
    # Each file's entry in the directory starts with these bytes, and ZipFile reads them all before it can be asked.
    if data.count(b"PK\x01\x02") > MAX_PARTS:
        raise TooLarge(f"A ZIP may hold at most {MAX_PARTS:,} files")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            for member in _members(packed):
                with packed.open(member) as part:
                    yield member.filename, CountingStream(part).read(member.file_size) or b""
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
        raise BadInput("The ZIP is damaged or cut short; download or export it again") from error


def _members(packed: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    if {"[Content_Types].xml", "mimetype"} & set(packed.namelist()):
        raise Unrecognised("The file is a workbook or document; save it as CSV")
    members = [
        member
        for member in sorted(packed.infolist(), key=lambda member: member.filename)
        if member.file_size
        and not _NOT_PARTS.search(member.filename)
        and PurePosixPath(member.filename).suffix.lower() in _PART_SUFFIXES
    ]
    if sum(member.file_size for member in members) > MAX_FILE_BYTES:
        raise TooLarge(f"A ZIP may unpack to at most {MAX_FILE_BYTES // MB} MB")
    if any(member.flag_bits & 1 for member in members):
        raise BadInput("The ZIP has a password; unpack it, and import the files inside")
    # Only these two methods let the unpacked size be bounded while reading.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise BadInput("The ZIP is packed by an unusual method; unpack it, and import the files inside")
    return members
