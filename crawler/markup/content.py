"""Choosing the main text among the blocks that are left."""

import re
from collections import defaultdict
from dataclasses import dataclass

from .furniture import drop_inserts, drop_labelled, drop_stock_phrases, drop_teasers
from .labels import CONTENT, CONTENTS, LEAD, MAIN
from .outline import CELLS, HEADINGS, PREFORMATTED, Block, Box, Outline
from .selection import Selection

_FORUM_ADDRESS = re.compile(
    r"[/.](?:forums?|discuss\w*|community|bbs|boards?)[/.]|/(?:threads?|t|questions?|comments|issues)/"
    r"|(?:view|show)(?:topic|thread)",
    re.I,
)
_RUNNING_TEXT = HEADINGS | {"p", "pre", "ul", "ol", "dl", "blockquote"}
_ITEMS = frozenset(("li", "dd", "dt"))
_MOSTLY = 0.7


@dataclass(frozen=True, slots=True)
class Content:
    blocks: list[Block]  # the main text
    root: Box  # the element that holds it
    region: list[Block]  # all of the page's main area but its labelled furniture, links and teasers included
    forum: bool
    contents: int  # how many blocks of the region are in tables of contents


def find_content(outline: Outline, url: str) -> Content:
    """Find the main text: an article's run of paragraphs, a thread's posts, or else all of the main area."""
    page = Selection(outline)
    forum = drop_labelled(page, forum=bool(_FORUM_ADDRESS.search(url)))
    area = _main_area(page)
    region = page.within(area)
    contents = max((len(page.within(box)) for box in page.boxes if box.label & CONTENTS and area.holds(box)), default=0)
    drop_stock_phrases(page, forum=forum)
    drop_teasers(page)
    boxes = [box for box in page.boxes if area.holds(box)]
    if forum and (posts := _posts(page, boxes, area)):
        root, blocks = area, [block for post in posts for block in page.within(post)]
    elif not forum and (root := _article_body(page, boxes, area)):
        drop_inserts(page, root)
        blocks = _lead(page, root) + _without_link_lists(_from_title(page.within(root)), article=True)
    else:
        enough = 0.9 * page.weight(area)
        root = next((box for box in boxes if box.end - box.start > 1 and page.weight(box) >= enough), area)
        blocks = _lead(page, root) + _without_link_lists(_from_title(page.within(root)), article=False)
    blocks = _without_repeats(blocks)
    while len(blocks) > 1 and blocks[-1].box.tag in HEADINGS and blocks[-2].box.tag not in HEADINGS:
        blocks.pop()
    return Content(blocks, root, region, forum, contents)


def _main_area(page: Selection) -> Box:
    mains = (box for box in page.boxes if box.label & MAIN and page.weight(box) >= 0.15 * page.total)
    return next(mains, page.boxes[-1])


def _article_body(page: Selection, boxes: list[Box], area: Box) -> Box | None:
    """Return the innermost box that is marked as the body, or whose own paragraphs are most of the prose."""
    own: defaultdict[Box | None, float] = defaultdict(float)
    for index in range(area.start, area.end):
        block = page.blocks[index]
        if page.kept[index] and block.linked <= 0.5:
            box = block.box.parent or block.box if block.box.tag in _ITEMS else block.box
            own[box.parent if box.tag in _RUNNING_TEXT else box] += page.between(index, index + 1)
    total = page.weight(area)
    for box in boxes:
        weight = page.weight(box)
        if (
            weight > 0.25 * total
            and box.end - box.start > 1
            and (box.label & CONTENT or (weight >= 0.6 * total and own[box] >= 0.6 * weight))
        ):
            return _with_other_parts(page, boxes, box)
    return None


def _with_other_parts(page: Selection, boxes: list[Box], body: Box) -> Box:
    """Widen a body to take in its other parts, which adverts or pictures split off into boxes of the same class."""
    if names := body.node.attrs.get("class"):
        enough, tag = 0.05 * page.weight(body), body.tag
        for part in boxes:
            if part.tag == tag and page.weight(part) > enough and part.node.attrs.get("class") == names:
                while body.parent and not body.holds(part):
                    body = body.parent
    return body


def _posts(page: Selection, boxes: list[Box], area: Box) -> list[Box]:
    """Return a thread's posts: the tightest boxes of one class that together hold most of the prose."""
    classes = defaultdict(list)
    for box in boxes:
        if box.tag != "p" and (names := (box.node.attrs.get("class") or "").split()):
            alike = classes[names[0]]
            while alike and box.holds(alike[-1]):
                alike.pop()
            alike.append(box)
    enough = 0.6 * page.weight(area)
    threads = [alike for alike in classes.values() if len(alike) > 1 and sum(map(page.weight, alike)) >= enough]
    return min(threads, key=lambda posts: sum(post.end - post.start for post in posts), default=[])


def _lead(page: Selection, body: Box) -> list[Block]:
    """Return the opening summary, where it stands between the headline and the body."""
    lead = []
    for index in range(body.start - 1, max(body.start - 15, -1), -1):
        block = page.blocks[index]
        if block.box.tag == "h1":
            return lead[::-1]
        marked = (block.box.label | (block.box.parent or block.box).label) & LEAD
        if page.kept[index] and block.linked < 0.5 and block.size > (60 if marked else 150):
            lead.append(block)
    return []


def _from_title(blocks: list[Block]) -> list[Block]:
    """Leave out the scraps that come before the headline."""
    for index, block in enumerate(blocks):
        if block.box.tag == "h1":
            return blocks[index:]
        if block.size > 100 and block.linked < 0.5:
            break
    return blocks


def _without_link_lists(blocks: list[Block], *, article: bool) -> list[Block]:
    """Leave out blocks that are only links, except those that the prose around them refers to."""
    prose = [index for index, block in enumerate(blocks) if block.linked < _MOSTLY and block.size >= 60]
    linked = sum(block.size for block in blocks if block.linked >= _MOSTLY)
    if not article and linked > 0.5 * sum(block.size for block in blocks):
        return blocks
    first, last = (prose[0], prose[-1]) if prose else (0, 0)
    return [
        block
        for index, block in enumerate(blocks)
        if block.linked < _MOSTLY
        or (not article and block.size >= 50)
        or (
            first < index < last
            and not block.opening_link.startswith("#")
            and (not article or block.box.tag in _LISTED)
        )
    ]


def _without_repeats(blocks: list[Block]) -> list[Block]:
    """Leave out text that another part of the page has given already, for another screen size or as a quotation."""
    places: dict[str, Box | None] = {}
    return [
        block
        for block in blocks
        if block.size < 30
        or places.setdefault(block.text, block.box.parent) is block.box.parent
        or block.box.tag in _MAY_REPEAT
    ]


_LISTED = HEADINGS | CELLS | {"li"}
_MAY_REPEAT = CELLS | PREFORMATTED
