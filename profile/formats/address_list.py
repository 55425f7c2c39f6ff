"""One address a line, perhaps with a title after it or as a Markdown link."""

import re
from collections.abc import Iterable

from . import fields
from .records import ParsedFile
from .tables import is_address

_BULLET = re.compile(r"^([-*•]|\d+[.)])\s+")


def read(lines: Iterable[tuple[int, str]]) -> ParsedFile:
    rows = ((number, _fields(line)) for number, line in lines if not line.startswith("#"))
    return ParsedFile("list", fields.each(rows, fields.link))


def starts_with_address(line: str) -> bool:
    return is_address(_split(line)["url"], bare=True)


def _fields(line: str) -> fields.Fields:
    return _split(line) if " " not in line or starts_with_address(line) else {"url": line}


def _split(line: str) -> fields.Fields:
    line = _BULLET.sub("", line)
    title, bracket, address = line.rpartition("](")
    if bracket and line.startswith("[") and line.endswith(")"):
        return {"url": address[:-1], "title": title[1:]}
    address, *rest = line.split(maxsplit=1) or [""]
    return {"url": address.strip('"<>'), "title": "".join(rest).lstrip("|-–— ")}
