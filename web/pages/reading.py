"""The reading view: a page's stored text, and where to go from it."""

import re

from flask import render_template

from ...common.records import Page
from .base import blueprint, current_profile, library
from .cards import as_result, card_list
from .paging import neighbours

RELATED = 4
_LONGEST_SUBHEAD = 70

_CODE = re.compile(r"^(>>> |\$ |  |\t)", re.MULTILINE)


@blueprint.get("/read/<int:page_id>")
def read(page_id: int) -> str:
    page = library().pages.get(page_id, text=True)
    related = [item.page for item in current_profile().related(page_id, limit=RELATED).items if item.because.words]
    listing = card_list(as_result([page]))
    return render_template(
        "read.html", page=page, blocks=_blocks(page), listing=listing, related=related, around=neighbours(page)
    )


def _blocks(page: Page) -> list[tuple[str, str]]:
    """Each paragraph with its kind. Stored text has no markup, so the kind is told from the paragraph's shape."""
    paragraphs = [one.strip("\r\n") for one in re.split(r"\n[ \t\r]*\n", page.text or "") if one.strip()]
    if paragraphs[:1] == [page.title]:
        del paragraphs[0]
    padded = [".", *paragraphs, ""]
    return [(_kind(*padded[at : at + 3]), paragraph) for at, paragraph in enumerate(paragraphs)]


def _kind(before: str, paragraph: str, after: str) -> str:
    if _CODE.search(paragraph):
        return "code"
    # A run of short lines is a list, not a run of subheads.
    stands_alone = not _is_label(before) and len(after) > _LONGEST_SUBHEAD
    return "subhead" if _is_label(paragraph) and stands_alone else "text"


def _is_label(paragraph: str) -> bool:
    return len(paragraph) <= _LONGEST_SUBHEAD and "\n" not in paragraph and paragraph[-1].isalnum()
