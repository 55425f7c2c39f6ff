"""JSON Lines of pages, which are read as a stream."""

import json
import re
from collections.abc import Iterable, Iterator

from ...common.errors import BadInput
from . import fields
from .json_text import ends_early, fault_in, top_level_names
from .records import ImportedPage, ParsedFile, cut_short

_UNDECODED = re.compile("[\udc80-\udcff]")
_PAGE_FIELDS = frozenset({*fields.ADDRESS, "text", "html"})


def starts(head: str) -> bool:
    """Whether a file that starts like this has an object on each line, even if the first few are faulty."""
    lines = [line.strip() for line in re.split(r"[\r\n]+", head.strip(), maxsplit=10)[:10]]
    if lines[0].startswith(("[", "<")) or (lines[0].startswith("{") and lines[0].endswith(("{", "[", ","))):
        return False
    objects = [line for line in lines if line.startswith("{")]
    if len(objects) == len(lines) > 1:
        return True
    return any(fields.plain_name(name) in _PAGE_FIELDS for line in objects for name in top_level_names(line))


def read(lines: Iterable[tuple[int, str]]) -> ParsedFile:
    return ParsedFile("jsonl", fields.each(_rows(lines), _page))


def _rows(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, fields.Fields | BadInput]]:
    for number, line in lines:
        if not line.endswith("\n") and line.lstrip().startswith("{") and ends_early(line):
            raise cut_short(f"The file, which ends in line {number},")
        yield number, _fields(line)


def _fields(line: str) -> fields.Fields | BadInput:
    if not line.isascii() and _UNDECODED.search(line):
        return BadInput("Not UTF-8 text")
    try:
        row = fields.fields_of(json.loads(line, strict=False))
    except (ValueError, RecursionError) as error:
        return BadInput(f"Not valid JSON: {fault_in(error)}")
    is_login = isinstance(row, dict) and row.get("password")
    return BadInput("It is a log-in with a password, which is never read") if is_login else row


def _page(number: int, row: fields.Fields) -> ImportedPage:
    """A page, unless it is a rating that comes with no text."""
    is_rating = "rating" in row and "text" not in row and "html" not in row
    return fields.link(number, row) if is_rating else fields.page(number, row)
