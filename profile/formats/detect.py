"""Telling a file's format from its content, and unpacking it."""

import gzip
import io
import itertools
import re
from collections.abc import Iterator

from ...common.csv_reader import decode
from ...common.errors import TooLarge
from . import archive, csv_files, json_files, json_lines, logins, zip_files
from .bookmark_apps import Attachment
from .records import ParsedFile, Record, Unrecognised, is_a_feed
from .streams import HEAD, CountingStream, numbered_lines, whole

MAX_ROWS = 1_000_000
"""For every format but JSON Lines."""

FORMATS = (
    "browser bookmarks, OPML, exports from Pocket and other bookmark apps and feed readers, bibliographies, "
    "JSON Lines pages, a table of addresses, and one address a line"
)

_MARKUP = re.compile(r"\s*<[!?a-zA-Z]")
_JSON = re.compile(r'\s*(\{|\[\s*[\]{"])')
_WRAPPED_JSON = re.compile(r'\s*(```|//|/\*|#)[^\r\n]*+\s*+(\{|\[\s*[{"])')
_FEED = re.compile(r"<(rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]")
_BIBTEX = re.compile(r"(?<![^\r\n])[ \t]*@([a-z]+\s*\{|[a-z]+\([^\s,]+,)", re.IGNORECASE)
_RIS = re.compile(r"(?<![^\r\n])[ \t]*TY {1,3}- ")
_TABLE_ROW = re.compile(r'(?<![^\r\n,;\t"])https?://')


def read(file: CountingStream) -> ParsedFile:
    """A file's format and its records. Reading the records can still raise, when the file turns out to be damaged."""
    stream, seekable = file.buffered(), file.if_seekable()
    if stream.peek(2).startswith(b"\x1f\x8b"):
        stream, seekable = CountingStream(gzip.GzipFile(fileobj=stream), packed=file).buffered(), None
    try:
        if not stream.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return _read_unpacked(stream, lambda _: "")
        return _limited(zip_files.read(seekable or io.BytesIO(whole(stream)), _read_unpacked))
    except Unrecognised as error:
        if error.code != Unrecognised.code:
            raise
        raise Unrecognised(f"{error}. Likelier reads {FORMATS}") from error


def _read_unpacked(stream: io.BufferedReader, attachment: Attachment) -> ParsedFile:
    head = decode(stream.peek(HEAD))
    if not head or (head.isspace() and len(head) < HEAD // 4):
        raise Unrecognised("The file is empty")
    if head.count("\0", 0, 1000) > 1:
        raise Unrecognised("The file is not text")
    if (version := archive.version_in(head)) is not None:
        return archive.read(numbered_lines(stream), version)
    if json_lines.starts(head):
        logins.refuse_json(head)
        return json_lines.read(numbered_lines(stream))
    text = decode(whole(stream))
    if _JSON.match(head):
        return _limited(json_files.read(text, attachment))
    return _limited(_read_markup(text, head) if _MARKUP.match(head) else _read_plain(text, head))


def _read_markup(text: str, head: str) -> ParsedFile:
    from . import bookmarks_html, opml

    if opml.START.search(head):
        return opml.read(text)
    if format := bookmarks_html.format_of(head):
        return bookmarks_html.read(text, format)
    if _FEED.search(head):
        raise is_a_feed()
    raise Unrecognised("The file is HTML or XML, but not a list of bookmarks or feeds")


def _read_plain(text: str, head: str) -> ParsedFile:
    if _opens_with(_BIBTEX, head):
        from . import bibtex

        return bibtex.read(text)
    if _opens_with(_RIS, head):
        from . import ris

        return ris.read(text)
    if _WRAPPED_JSON.match(head):
        raise Unrecognised("The JSON starts with a comment or a code fence, which must be removed")
    return csv_files.read(text)


def _opens_with(entry: re.Pattern[str], head: str) -> bool:
    """Whether an entry comes before any row of a table, one of whose cells might only quote an entry."""
    return bool((first := entry.search(head)) and not _TABLE_ROW.search(head, 0, first.start()))


def _limited(parsed: ParsedFile) -> ParsedFile:
    def records() -> Iterator[Record]:
        remaining = iter(parsed.records)
        yield from itertools.islice(remaining, MAX_ROWS)
        if next(remaining, None):
            raise TooLarge(f"A file may have at most {MAX_ROWS:,} rows, unless it is JSON Lines")

    return parsed._replace(records=records())
