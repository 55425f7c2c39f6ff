"""A JSON document: telling which program wrote it, or else finding its list of addresses."""

import json
import re
from collections import defaultdict
from itertools import chain
from typing import Any

from ...common.errors import BadInput
from . import bookmark_apps, feed_readers, fields, logins, papers, tables
from .bookmark_apps import Attachment
from .json_text import ends_early, fault_in
from .records import ParsedFile, Skip, Unrecognised, cut_short, is_a_feed, text_of
from .streams import check_values

MAX_DEPTH = 5
"""How far into an unknown document a list of addresses is looked for."""

_LISTS = ("items", "entries", "bookmarks")
_NOT_CHOSEN = re.compile("history|visit|trash|delet|dislik|hidden|block|ignor|cookie", re.IGNORECASE)


def read(text: str, attachment: Attachment) -> ParsedFile:
    check_values(text, ",[{")
    try:
        document = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if ends_early(text):
            raise cut_short("The JSON") from error
        line = f" on line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise BadInput(f"The file is not valid JSON{line}: {fault_in(error)}") from error
    top = document if isinstance(document, dict) else {}
    rows = fields.objects(next((top[name] for name in _LISTS if isinstance(top.get(name), list)), document))
    names = {name for row in _sample(rows) for name in row}
    # Miniflux lists each feed with its password, which is not read.
    if names >= feed_readers.MINIFLUX_FIELDS:
        return feed_readers.read_miniflux(rows)
    if {"feedurl", "siteurl"} <= names:
        return tables.read("miniflux", rows, _sample(rows), "feedurl")
    logins.refuse_json(text)
    return _known(top, rows, names, attachment) or _unknown(document)


def _sample(rows: list[tuple[int, fields.Fields | BadInput]]) -> list[fields.Fields]:
    return [row for _, row in rows[: tables.SAMPLE_ROWS] if isinstance(row, dict)]


def _known(
    top: dict[str, Any], rows: list[tuple[int, fields.Fields | BadInput]], names: set[str], attachment: Attachment
) -> ParsedFile | None:
    if "jsonfeed.org" in text_of(top.get("version")):
        raise is_a_feed()
    if "roots" in top or "children" in top:
        return bookmark_apps.read_browser(top)
    if "collections" in top and "pinnedLinks" in top:
        return bookmark_apps.read_linkwarden(top)
    if "bookmarks" in top and "content" in names and "url" not in names:
        return bookmark_apps.read_karakeep(rows)
    if {"slug", "savedat", "url"} <= names:
        return bookmark_apps.read_omnivore(rows, attachment)
    if names & feed_readers.GOOGLE_READER_FIELDS or (not rows and "/state/" in text_of(top.get("id"))):
        return feed_readers.read_google_reader(rows, text_of(top.get("id")))
    if "url" in names and names & {"text", "html"}:
        return ParsedFile("json", fields.each(rows, fields.page))
    if "doi" in names or {"type", "issued"} <= names:
        return papers.read_csl(rows)
    if "url" in names and names & {"isarchived", "isfav"}:
        return ParsedFile("wallabag", fields.each(rows, fields.link))
    if {"href", "description"} <= names:
        return ParsedFile("pinboard", fields.each(rows, fields.link))
    return ParsedFile("json", ()) if not rows else None


def _unknown(document: object) -> ParsedFile:
    """The lists that have addresses in the same field as the longest such list, unless their names rule them out."""
    lists: defaultdict[str, list[Any]] = defaultdict(list)
    _find_lists(document, "", lists, MAX_DEPTH)
    if isinstance(document, dict) and "url" in map(fields.plain_name, document):
        lists[""] = [document]
    samples = {path: _sample(_rows(values[: tables.SAMPLE_ROWS])) for path, values in lists.items()}
    found = {path: address for path, sample in samples.items() if (address := tables.address_field(sample))}
    chosen = [path for path in found if not _NOT_CHOSEN.search(path)]
    if not chosen:
        cause = f"only {next(iter(found))[1:60]!r}, which is not imported" if found else "no list of addresses"
        raise Unrecognised(f"The JSON has {cause}")
    longest = max(chosen, key=lambda path: (tables.is_named(found[path]), not path, len(lists[path])))
    # A list inside a row, such as its images, is part of that row.
    beside = [path for path in found if not any(path.startswith(f"{other}/") for other in found if lists[other])]
    wanted = [path for path in chosen if path == longest or (path in beside and found[path] == found[longest])]
    rows = _rows([value for path in wanted for value in lists[path]])
    parsed = tables.read("json", rows, samples[longest], found[longest])
    unread = [Skip(1, "This list of addresses is not read", path[1:]) for path in beside if path not in wanted]
    is_guess = parsed.is_guess or (longest not in ("", "/items") and parsed.format == "json")
    return ParsedFile(parsed.format, chain(unread, parsed.records), is_guess)


def _find_lists(value: object, path: str, lists: defaultdict[str, list[Any]], depth: int) -> None:
    """Lists with the same path, such as the links of each folder, are joined. An object keyed by ids is a list too."""
    if isinstance(value, dict) and value and all(key[-1:].isdigit() and isinstance(value[key], dict) for key in value):
        value = list(value.values())
    if isinstance(value, list):
        lists[path] += value
    if depth and isinstance(value, dict | list):
        for holder in value if isinstance(value, list) else [value]:
            for name, inner in holder.items() if isinstance(holder, dict) else ():
                _find_lists(inner, f"{path}/{name}", lists, depth - 1)


def _rows(values: list[Any]) -> list[tuple[int, fields.Fields | BadInput]]:
    return fields.objects([{"url": value} if isinstance(value, str) else _flattened(value) for value in values])


def _flattened(value: object) -> object:
    """The fields of an inner object stand beside the row's own, as in `{"page": {"url": ...}}`."""
    if not isinstance(value, dict):
        return value
    if isinstance(snippet := value.get("snippet"), dict) and isinstance(channel := snippet.get("resourceId"), dict):
        # An older Takeout file of YouTube's subscriptions.
        return {"url": f"https://www.youtube.com/channel/{channel.get('channelId')}", "title": snippet.get("title")}
    if any(fields.plain_name(name) in fields.ADDRESS and isinstance(field, str) for name, field in value.items()):
        return value
    inner = [field for name, field in value.items() if isinstance(field, dict) and tables.may_be_the_page(name)]
    return {name: field for holder in reversed(inner) for name, field in holder.items()} | value
