"""JSON Lines pages, and the JSON exports of bookmark services, feed readers and browsers."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ...common.errors import BadInput
from . import fields, logins
from .records import ImportedPage, ParsedFile, Unrecognised, Vote, cut_short, is_a_feed, text_of
from .streams import check_values

_ADDRESS_FIELD = re.compile(r'"url"\s*:', re.IGNORECASE)
_LIST_FIELD = re.compile(r'"(items|roots|children)"\s*:\s*[\[{]')
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_UNDECODED = re.compile("[\udc80-\udcff]")
_READER_FIELDS = {"canonical", "canonicalurl", "alternate", "originid"}
_WINDOWS_EPOCH = 11_644_473_600


def is_lines(head: str) -> bool:
    """Whether a file that starts like this has an object on each line, even if the first few are faulty."""
    lines = [line.strip() for line in re.split(r"[\r\n]+", head.strip(), maxsplit=10)[:10]]
    if lines[0].startswith(("[", "<")) or lines[0] == "{":
        return False
    for line in lines:
        if line.startswith("{") and _ADDRESS_FIELD.search(line):
            try:
                return "url" in fields.fields_of(parse_line(line)) or not _LIST_FIELD.search(line)
            except BadInput:
                break
    return lines[0].startswith("{") and not _LIST_FIELD.search(head)


def parse_line(line: str) -> Any:
    if not line.isascii() and _UNDECODED.search(line):
        raise BadInput("Not UTF-8 text")
    try:
        return json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"Not valid JSON: {_fault(error)}") from error


def read_lines(lines: Iterable[tuple[int, str]]) -> ParsedFile:
    return ParsedFile("jsonl", fields.each(_whole_lines(lines), _line))


def _whole_lines(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for number, line in lines:
        if not line.endswith("\n") and line.lstrip().startswith("{") and _ends_early(line):
            raise cut_short(f"The file, which ends in line {number},")
        yield number, line


def _ends_early(text: str) -> bool:
    """Whether JSON stops inside a list or an object."""
    outside_strings = _STRING.sub("", text)
    return sum(map(outside_strings.count, "[{")) > sum(map(outside_strings.count, "]}"))


def _line(row: int, line: str) -> ImportedPage:
    """A page, unless it is a rating that comes with no text."""
    named = fields.fields_of(parse_line(line))
    if named.get("password"):
        raise BadInput("It is a log-in with a password, which is never read")
    is_rating = "rating" in named and "text" not in named and "html" not in named
    return fields.link(row, named) if is_rating else fields.page(row, named)


def read(text: str) -> ParsedFile:
    check_values(text, ",[{")
    logins.refuse_json(text)
    try:
        document = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if _ends_early(text):
            raise cut_short("The JSON") from error
        line = f" on line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise BadInput(f"The file is not valid JSON{line}: {_fault(error)}") from error
    if isinstance(document, dict):
        if "jsonfeed.org" in text_of(document.get("version")):
            raise is_a_feed()
        if "roots" in document or "children" in document:
            return ParsedFile("bookmarks", fields.each(enumerate(_browser_tree(document), 1), _saved))
        document = document["items"] if isinstance(document.get("items"), list) else [document]
    names = {name for value in document[:100] if isinstance(value, dict) for name in fields.fields_of(value)}
    if names & _READER_FIELDS:
        return ParsedFile("starred", fields.each(enumerate(document, 1), _starred))
    if "url" in names and names & {"text", "html"}:
        pages = fields.each(enumerate(document, 1), lambda row, value: fields.page(row, fields.fields_of(value)))
        return ParsedFile("json", pages)
    if document and names.isdisjoint(fields.ADDRESS) and not isinstance(document[0], str):
        raise Unrecognised("The JSON has no list of addresses")
    return ParsedFile("pinboard" if "href" in names else "json", fields.each(enumerate(document, 1), _saved))


def _fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return "it is nested too deeply" if isinstance(error, RecursionError) else "a number is too long"


def _saved(row: int, value: object) -> ImportedPage:
    return fields.link(row, {"url": value} if isinstance(value, str) else fields.fields_of(value))


def _starred(row: int, value: object) -> ImportedPage:
    """An item in the shape that Google Reader began, and Feedly, Inoreader and FreshRSS keep."""
    named = fields.fields_of(value)
    places = [_inner(named.get("canonical"), "href"), named.get("canonicalurl")]
    places += [_inner(named.get("alternate"), "href"), named.get("url"), named.get("originid")]
    page = fields.link(row, {"url": next(filter(None, places), None), "title": named.get("title")})
    content = text_of(_inner(named.get("content"), "content"))
    page.html = content or text_of(_inner(named.get("summary"), "content"))
    page.kind = "article" if content else "bookmark"
    page.published = fields.date_in(named, ("published",))
    when = fields.date_in(named, ("starred", "actiontimestamp", "timestampusec", "crawltimemsec", "crawled"))
    page.vote = Vote(fields.STARRED, True, when or page.published)
    return page


def _inner(value: object, name: str) -> object:
    """A field of an object, or of the first in a list of them."""
    if isinstance(value, list) and value:
        value = value[0]
    return value.get(name) if isinstance(value, dict) else value


def _browser_tree(document: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The bookmarks in Chrome's own file or in a Firefox backup."""
    roots = document.get("roots")
    waiting = list(roots.values())[::-1] if isinstance(roots, dict) else [document]
    while waiting:
        if not isinstance(node := waiting.pop(), dict):
            continue
        if isinstance(node.get("children"), list):
            waiting += node["children"][::-1]
        elif "url" in node or "uri" in node:
            if re.fullmatch("[0-9]{17}", microseconds := text_of(node.get("date_added"))):
                node["date_added"] = int(microseconds[:-6]) - _WINDOWS_EPOCH
            yield node
