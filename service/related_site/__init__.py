"""Related pages for every page of one site."""

import math
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from ...common.dates import iso
from ...common.errors import BadInput
from ...common.records import Page
from .. import lists
from ..context import Context, check_window
from .gather import Fetching, gather, scratch_library, stored_pages
from .paths import Paths

__all__ = ["Choice", "Fetching", "Paths", "Related", "related_pages"]


class Choice(NamedTuple):
    """Which of the other pages a page is given."""

    limit: int
    min_score: float | None
    any_language: bool


class Related(NamedTuple):
    pages: dict[str, list[dict[str, Any]]]
    """For each page's path, the `url`, `title`, `published`, `excerpt` and `score` of its related pages."""

    left_out: dict[str, str]
    """The files or addresses that gave no page, and why."""


def related_pages(context: Context, site: str, choice: Choice, paths: Paths, fetching: Fetching) -> Related:
    check_window(choice.limit)
    lowest = -math.inf if choice.min_score is None else choice.min_score
    if not lowest <= 1:
        raise BadInput(f"The lowest score must be at most 1, not {lowest}")
    left_out: dict[str, str] = {}
    with scratch_library() as scratch:
        library, ids = gather(context, scratch, site, fetching, paths.is_excluded, left_out)
        pages = [page for page in stored_pages(library, ids) if not paths.is_excluded(page.url)]
        if not pages:
            cause = next((f"; {address}: {reason}" for address, reason in left_out.items()), "")
            raise BadInput(f"No page of {site} could be read{cause}")
        shown = paths.shown([page.url for page in pages])
        links = {page.id: _link(page, url) for page, url in zip(pages, shown, strict=True)}
        related = {
            links[page]["url"]: [
                links[other] | {"score": round(score, 3)} for other, score in others if round(score, 3) >= lowest
            ]
            for group in ([list(links)] if choice.any_language else _by_language(pages))
            for page, others in lists.related_for_all(library, group, choice.limit)
        }
    return Related(dict(sorted(related.items())), left_out)


def _link(page: Page, url: str) -> dict[str, Any]:
    return {"url": url, "title": page.title, "published": iso(page.published), "excerpt": page.excerpt}


def _by_language(pages: list[Page]) -> list[list[int]]:
    """A page whose language is unknown goes with the site's main one."""
    main = next(iter(Counter(page.language for page in pages if page.language).most_common(1)), [None])[0]
    groups: defaultdict[str | None, list[int]] = defaultdict(list)
    for page in pages:
        groups[page.language or main].append(page.id)
    return list(groups.values())
