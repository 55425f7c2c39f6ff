"""Dropping what surrounds the content: by its label, by its shape and by its wording."""

from collections import defaultdict
from functools import lru_cache
from itertools import accumulate

from .blocks import HEADINGS, Block, Box
from .candidates import SENTENCE, Candidates
from .class_hints import (
    AMBIGUOUS,
    BOILERPLATE,
    COMMENTS,
    CONTENT,
    HIDDEN,
    LANDMARK,
    MAIN,
    OVERLAY,
    PANEL,
    labelling_names,
)
from .links import leads_off_site
from .phrases import BOILERPLATE_LINE, CLOSING_HEADING

_SHORT_POST = 200
_LONGEST_NOTICE = 2500
_FEWEST_SWITCHES = 4
_LONGEST_TOOL = 250  # the prose that describes one switch


def drop_labelled(page: Candidates, *, forum: bool) -> bool:
    """Drop the boxes labelled as boilerplate. Return whether the comments are the content, as on a forum."""
    spared, anchors = _around_content(page)
    labelled = [box for box in page.boxes if box.label >= BOILERPLATE and box not in spared]
    _drop_minor(page, [box for box in labelled if box.label & (OVERLAY | LANDMARK)], 0.85, anchors)
    page.drop_boxes([box for box in labelled if box.label & OVERLAY and _covers_a_page(page, box)])
    comments = [box for box in labelled if box.label & COMMENTS]
    if comments and not forum:
        forum = not anchors and _are_a_thread(page, comments)
        if not forum:
            page.drop_boxes(comments)
    _drop_minor(page, [box for box in labelled if box.label & BOILERPLATE], 0.6, anchors)
    _drop_minor(page, [box for box in page.boxes if box.tag == "form" and box not in spared], 0.2, [])
    _drop_minor(page, [box for box in labelled if box.label & HIDDEN and not _is_folded(box)], 0.8, [])
    return forum


def drop_ambiguous(page: Candidates, body: Box) -> None:
    """Drop the ambiguous boxes in `body`, except subheadings and whatever opens it with a headline or a summary."""
    ambiguous = [box for box in page.boxes if box.label & AMBIGUOUS and body.holds(box) and not _heads(page, box, body)]
    _drop_minor(page, ambiguous, 0.2 * page.weight(body) / (page.total or 1), [])


def _heads(page: Candidates, box: Box, body: Box) -> bool:
    opening = page.blocks[box.start : min(box.end, box.start + 8)]
    if all(block.box.tag in HEADINGS for block in opening):
        return True
    return page.between(body.start, box.start) < _SHORT_POST and any(
        block.linked < 0.5 and (block.size > 100 or block.box.tag == "h1") for block in opening
    )


def drop_teasers(page: Candidates, url: str) -> None:
    """Drop rows of cards that advertise the site's other pages, unless they are a good part of the prose."""
    rows = defaultdict(list)
    for box in page.boxes:
        if 2 <= box.end - box.start <= 8 and page.weight(box) < 600 and box.tag not in ("ul", "ol"):
            for block in page.blocks[box.start : min(box.end, box.start + 3)]:
                if block.linked > 0.9 and (block.size > 25 or block.box.tag in HEADINGS):
                    if not leads_off_site(block.opening_link, url):
                        rows[box.parent].append(box)
                    break
    cards = [box for row in rows.values() if len(row) >= 3 for box in row]
    if sum(map(page.weight, cards)) < 0.15 * page.total:
        page.drop_boxes(cards)


def drop_tool_panel(page: Candidates, switches: list[Box]) -> None:
    """Drop a panel of tools that are switched on and off, after the page's own text. A checklist is no panel."""
    switches = [box for box in switches if "li" not in (box.tag, (box.parent or box).tag)]
    if len(switches) < _FEWEST_SWITCHES:
        return
    panel = switches[0]
    while panel.parent and not panel.holds(switches[-1]):
        panel = panel.parent
    if (
        panel.tag != "table"
        and not panel.label & (CONTENT | MAIN)
        and not page.has_headline(panel)
        and page.between(0, panel.start) >= _SHORT_POST
        and page.weight(panel) < _LONGEST_TOOL * len(switches)
    ):
        page.drop_boxes([panel])


def drop_stock_phrases(page: Candidates, *, forum: bool) -> None:
    """Drop lines such as "Share" and "Tags: ...", and the sections that "Related posts" and the like begin."""
    examined = 0
    for index, block in enumerate(page.blocks):
        if block.size < 200 and page.kept[index] and not block.is_verbatim:
            (is_closing, is_stock), tag = _wording(block.text), block.box.tag
            if is_closing and block.size < 100 and tag != "li":
                page.kept[index] = tag in HEADINGS and not forum
                if not forum and index >= examined:
                    examined = _drop_section(page, index)
            elif is_stock:
                page.kept[index] = False
    page.recount()


@lru_cache(8192)
def _wording(line: str) -> tuple[bool, bool]:
    """Whether a short line reads as a closing heading, and as boilerplate. A site's pages share most such lines."""
    line = line.lower()
    return bool(CLOSING_HEADING.fullmatch(line)), bool(BOILERPLATE_LINE.match(line))


def _drop_section(page: Candidates, start: int) -> int:
    """Drop a closing heading with what belongs to it, unless the article goes on. Return how far it looked."""
    blocks = page.blocks
    heading = box = blocks[start].box
    while box.parent and box.end <= start + 1:
        box = box.parent
    end = start + 1
    while end < box.end and blocks[end].linked > 0.5:
        end += 1
    if end > start + 1 and page.between(box.start, start) > _SHORT_POST and blocks[start + 1].box.tag not in HEADINGS:
        page.drop(start, end)  # a pointer to other pages, between the article's own paragraphs
        return end
    if page.between(0, start) < 0.5 * page.total:
        return end
    while end < box.end and not _outranks(blocks[end], heading):
        end += 1
    is_last = page.between(end, len(blocks)) < 0.2 * page.total
    if (is_last or (box.start == start and box.tag != "section")) and not any(
        block.box.tag == "pre" for block in blocks[start:end]
    ):
        page.drop(start, end)
    return end


def _outranks(block: Block, heading: Box) -> bool:
    return (
        block.box.tag in HEADINGS
        and block.linked <= 0.5
        and (heading.tag not in HEADINGS or block.box.tag <= heading.tag)
    )


def _around_content(page: Candidates) -> tuple[set[Box], list[Box]]:
    """Return the boxes that wrap the marked content, whatever their names, and the marked content itself."""
    anchors = [
        box for box in page.boxes if (box.label & (CONTENT | MAIN) or box.tag == "article") and _is_anchor(page, box)
    ]
    spared = set()
    for anchor in anchors:
        box = anchor
        while box and box not in spared:
            spared.add(box)
            box = box.parent
    return spared, anchors


def _is_anchor(page: Candidates, box: Box) -> bool:
    weight = page.weight(box)
    if box.label & CONTENT and weight >= 0.2 * page.total:
        return True
    return (weight >= SENTENCE) + bool(box.label & MAIN) + page.has_headline(box) >= 2


def _drop_minor(page: Candidates, boxes: list[Box], share: float, anchors: list[Box]) -> None:
    """Drop boxes, but not those of one class that together hold `share` of the prose: their name misleads.

    Where the page marks its content, only boxes inside that are given this benefit of the doubt.
    """
    anchored = _coverage(anchors, len(page.blocks))
    classes = defaultdict(list)
    for box in boxes:
        classes[box.tag, labelling_names(box.node)].append(box)
    page.drop_boxes(
        [
            box
            for alike in classes.values()
            if sum(map(page.weight, alike)) < share * page.total
            or (anchors and anchored[alike[0].start] < alike[0].end)
            for box in alike
        ]
    )


def _coverage(boxes: list[Box], blocks: int) -> list[int]:
    """For each block, the furthest end of a box that starts at or before it."""
    ends = [0] * (blocks + 1) if boxes else []
    for box in boxes:
        ends[box.start] = max(ends[box.start], box.end)
    return list(accumulate(ends, max))


def _covers_a_page(page: Candidates, overlay: Box) -> bool:
    """Say whether an overlay that outweighs the rest is still only a notice over a short page."""
    weight = page.weight(overlay)
    return 0 < weight < _LONGEST_NOTICE and page.total - weight >= SENTENCE and not page.has_headline(overlay)


def _are_a_thread(page: Candidates, comments: list[Box]) -> bool:
    """Say whether the comments hold most of the prose, with no post before them.

    Above a heading such as "2 comments", a few words are a post.
    """
    largest = max(map(page.weight, comments))
    first = min(box.start for box in comments if page.weight(box) >= 0.1 * largest)
    headings = (block.text.lower() for block in page.blocks[max(first - 2, 0) : first + 1] if block.box.tag in HEADINGS)
    return (
        page.between(0, first) < (SENTENCE / 2 if any(map(CLOSING_HEADING.fullmatch, headings)) else _SHORT_POST)
        and len(comments) > 1
        and sum(map(page.weight, comments)) > 0.5 * page.total
    )


def _is_folded(box: Box) -> bool:
    parent = box.parent or box
    return bool((box.label | parent.label | (parent.parent or parent).label) & PANEL)
