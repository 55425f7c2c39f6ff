"""More, Back, next and previous for every list, by keeping its order on the server.

| Query field | Meaning |
|---|---|
| `list` | The kept list to return to. Without it a fresh one is made |
| `start`, `shown` | The cards to show: those after the first `start`, up to number `shown` |
| `at` | The page that the reader is coming back from, so the list is still in use however long ago that was |
| `open` | Go on to read the first page after this many |
| `cursor` | Where the list begins, when it follows one that grew to its limit |
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlencode

from flask import abort, redirect, request, url_for

from ...common.records import Page
from ...service import NotFound
from ...service.kept_lists import MAX_CARDS, Fetch, KeptList, KeptLists
from ...service.results import Result
from . import forms
from .base import current_profile, library
from .cards import PAGE_SIZE, CardList, Paging, as_result, card_list

_POSITION_FIELDS = ("list", "start", "shown", "at", "open", "via", "profile", "account")


@dataclass(frozen=True, slots=True)
class Neighbours:
    """The addresses that lead from a page back to its list, and to the pages before and after it there."""

    title: str
    back: str
    previous: str | None
    next: str | None


def _lists() -> KeptLists:
    return library().kept_lists(current_profile())


def kept_list(title: str, fetch: Fetch, shape: type[Result] = Result) -> CardList:
    """The cards that the request asks for, from the list that it names or else a fresh one.

    `title` labels Back, and `shape` is the class of what `fetch` returns.
    """
    lists, address = _lists(), _address()
    start, shown = forms.whole("start", 0), forms.whole("shown", PAGE_SIZE)
    in_use = any(name in request.args for name in ("start", "at", "open"))

    def from_cursor(limit: int, cursor: str | None) -> Result:
        if not cursor and forms.text("cursor"):
            with suppress(NotFound):
                return fetch(limit, forms.text("cursor"))
        return fetch(limit, cursor)

    kept = lists.get(forms.whole("list", 0))
    if kept and kept.address == address and (in_use or not kept.idle):
        if in_use:
            lists.touch(kept)
        lists.extend(kept, shown, from_cursor)
        result = lists.result(kept, start, shown, shape)
    else:
        start, shown = 0, min(max(shown, PAGE_SIZE), MAX_CARDS) if in_use else PAGE_SIZE
        result = from_cursor(shown, None)
        if not result.ready:
            return card_list(result)
        kept = lists.add(title, address, result)
    if "open" in request.args and (following := lists.visible(kept.page_ids[forms.whole("open") :])):
        abort(redirect(_read(kept, following[0], request.args.get("via")), 303))
    return card_list(result, _paging(kept, start, shown))


def by_offset(fetch: Callable[[int, int], Sequence[Page]]) -> Fetch:
    """Adapt `fetch(limit, offset)`. Its cursor expires if the pages before it change, so that More skips none."""

    def by_cursor(limit: int, cursor: str | None) -> Result:
        position, _, page_id = (cursor or "0").partition("-")
        offset, limit = forms.as_whole(position, "cursor"), min(limit, MAX_CARDS - 1)
        pages = fetch(limit + 1, offset)
        if cursor and (not pages or str(pages[0].id) != page_id):
            raise NotFound("That list has changed")
        following = f"{offset + limit}-{pages[limit].id}" if len(pages) > limit else None
        return as_result(pages[:limit], following)

    return by_cursor


def neighbours(page: Page) -> Neighbours | None:
    """Where a page stands in the list that the request names, if it is there."""
    lists = _lists()
    kept = lists.get(forms.whole("list", 0))
    if not kept or page.id not in (ids := kept.page_ids):
        return None
    lists.touch(kept)
    at = ids.index(page.id)
    before, after = lists.visible(ids[:at]), lists.visible(ids[at + 1 :])
    following = _read(kept, after[0]) if after else None
    if not following and kept.cursor and len(ids) < MAX_CARDS:
        following = _link(kept, shown=len(ids) + PAGE_SIZE, open=len(ids))
    back = _link(kept, shown=len(ids), at=page.id) + f"#page-{page.id}"
    return Neighbours(kept.title, back, _read(kept, before[-1]) if before else None, following)


def _paging(kept: KeptList, start: int, shown: int) -> Paging:
    length, more, next_list = len(kept.page_ids), None, None
    if shown < length or (kept.cursor and length < MAX_CARDS):
        more = _link(kept, start=min(shown, length), shown=shown + PAGE_SIZE)
    elif kept.cursor:
        next_list = _address(cursor=kept.cursor)
    here = _link(kept, start=start or None, shown=shown if shown != PAGE_SIZE else None)
    return Paging(kept.id, here, _address(cursor=None), more, next_list)


def _address(**changed: str | None) -> str:
    """The address of a fresh list of the kind that the request is for."""
    query = [pair for pair in request.args.items(multi=True) if pair[0] not in (*_POSITION_FIELDS, *changed)]
    query += [(name, value) for name, value in changed.items() if value]
    address = url_for(request.endpoint or "", **request.view_args or {})
    return f"{address}&{urlencode(query)}" if query else address


def _link(kept: KeptList, **fields: int | None) -> str:
    given = {name: value for name, value in ({"list": kept.id} | fields).items() if value is not None}
    return f"{kept.address}&{urlencode(given)}"


def _read(kept: KeptList, page_id: int, via: str | None = None) -> str:
    return url_for("pages.read", page_id=page_id, list=kept.id, via=via)
