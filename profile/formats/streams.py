"""Reading a file's bytes within limits, whether they come from a disk, an upload or a compressed file."""

import io
import zlib
from collections.abc import Iterator
from gzip import BadGzipFile
from typing import IO, Any, cast
from zipfile import BadZipFile

from w3lib.encoding import read_bom

from ...common.errors import BadInput, TooLarge

MB = 1_000_000

MAX_FILE_BYTES = 250 * MB
"""For a file that is read whole, after unpacking. That is every format but JSON Lines."""

MAX_EXPANSION = 200
"""A gzipped file may unpack to more than MAX_FILE_BYTES only while it is within this many times its own size."""

MAX_VALUES = 20_000_000
MAX_LINE_LENGTH = 32 * MB
MAX_LINES = 10_000_000

HEAD = 1 << 18
"""The number of bytes by which a format is recognised."""


class CountingStream(io.RawIOBase):
    """Counts what is read from a stream. `packed` counts the compressed bytes behind it."""

    def __init__(self, stream: IO[bytes] | io.BufferedIOBase, packed: "CountingStream | None" = None) -> None:
        self._stream = stream
        self._packed = packed
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = bytearray()
        try:
            # A socket may give less than it has, and a format is recognised by one whole buffer.
            while len(data) < len(buffer) and (more := self._stream.read(len(buffer) - len(data))):
                data += more
        except (EOFError, zlib.error, BadGzipFile, BadZipFile) as error:
            raise BadInput("The compressed file is damaged or cut short; download or export it again") from error
        buffer[: len(data)] = data
        self.count += len(data)
        if self._packed and self.count > max(MAX_FILE_BYTES, MAX_EXPANSION * self._packed.count):
            raise TooLarge(f"A gzipped file may unpack to {MAX_FILE_BYTES // MB} MB or {MAX_EXPANSION} times its size")
        return len(data)

    def if_seekable(self) -> IO[bytes] | None:
        """The stream itself, if it can be read in any order."""
        seekable = getattr(self._stream, "seekable", None)
        return cast("IO[bytes]", self._stream) if seekable and seekable() else None

    def buffered(self) -> io.BufferedReader:
        return io.BufferedReader(self, HEAD)


def whole(stream: io.BufferedReader) -> bytes:
    data = io.BytesIO()
    while more := stream.read(HEAD):
        data.write(more)
        if data.tell() > MAX_FILE_BYTES:
            raise TooLarge(f"A file may have at most {MAX_FILE_BYTES // MB} MB, unpacked, unless it is JSON Lines")
    return data.getvalue()


def check_values(text: str, separators: str) -> None:
    """Parsing makes an object of each value, so they are counted first."""
    if sum(map(text.count, separators)) > MAX_VALUES:
        raise TooLarge(f"A table or a JSON file may have at most {MAX_VALUES:,} values")


def numbered_lines(stream: io.BufferedReader) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. Bytes that are not text come through as lone surrogates."""
    encoding, mark = read_bom(stream.peek(4)[:4])
    stream.read(len(mark or b""))
    text = io.TextIOWrapper(stream, encoding or "utf-8", errors="replace" if mark else "surrogateescape")
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
        if len(line) > MAX_LINE_LENGTH:
            raise TooLarge(f"Line {number} is too long; a line may have {MAX_LINE_LENGTH:,} characters")
        if number > MAX_LINES:
            raise TooLarge(f"A file may have at most {MAX_LINES:,} lines")
        if not line.isspace():
            yield number, line
