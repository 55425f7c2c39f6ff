"""Choosing the main text among the blocks that are left."""

import re
from collections import defaultdict
from dataclasses import dataclass

from .blocks import HEADINGS, Block, Box
from .boilerplate import drop_ambiguous, drop_labelled, drop_stock_phrases, drop_teasers, drop_tool_panel
from .candidates import Candidates
from .class_hints import CONTENT, LEAD, MAIN, TOC, is_book_part
from .cleanup import extra_blocks, tidy_article, tidy_sections, without_repeats
from .outline import Outline

_FORUM_ADDRESS = re.compile(
    r"[/.]forums?[/.]|//(?:discuss\w*|community|bbs|boards?)\.|/(?:threads?|t|comments|discussions)/"
    r"|/(?:questions|issues)/\d|(?:view|show)(?:topic|thread)",
    re.I,
)
_RUNNING_TEXT = HEADINGS | {"p", "pre", "ul", "ol", "dl", "blockquote"}
_SECTIONING = frozenset(("section", "dl", "dd"))
_ITEMS = frozenset(("li", "dd", "dt"))


@dataclass(frozen=True, slots=True)
class MainContent:
    blocks: list[Block]  # the main text
    extras: list[Block]  # what the article shows beside its text, such as lists of links
    root: Box  # the element that holds it
    region: list[Block]  # all of the page's main area but its labelled boilerplate, links and teasers included
    forum: bool
    posts: list[Box]  # those of a thread
    contents: int  # how many blocks of the region are in its table of contents


def find_content(outline: Outline, url: str) -> MainContent:
    """Find the main text: an article's run of paragraphs, a thread's posts, or else all of the main area."""
    page = Candidates(outline)
    forum = drop_labelled(page, forum=bool(_FORUM_ADDRESS.search(url)))
    area = _main_area(page)
    region = page.within(area)
    boxes = [box for box in page.boxes if area.start <= box.start and box.end <= area.end]
    table = max((box for box in boxes if box.label & TOC), key=lambda box: box.end - box.start, default=None)
    contents = len(page.within(table)) if table else 0
    drop_stock_phrases(page, forum=forum)
    drop_teasers(page, url)
    drop_tool_panel(page, outline.switches)
    posts = _posts(page, boxes, area) if forum else []
    if posts:
        root, blocks = area, [block for post in posts for block in page.within(post)]
    elif not forum and (root := _article_body(page, boxes, area)):
        drop_ambiguous(page, root)
        blocks = _lead(page, root) + tidy_article(page.within(root) + _conclusion(page, root))
    else:
        marked = area.parent is not None
        if not marked:
            drop_ambiguous(page, area)
        enough = 0.9 * page.weight(area)
        most = next((box for box in boxes if box.end - box.start > 1 and page.weight(box) >= enough), area)
        root = _whole_section(page, most)
        blocks = _lead(page, root) + tidy_sections(page.within(root), marked=marked)
    text = without_repeats(blocks)
    return MainContent(
        text, extra_blocks(blocks if forum else page.within(root), text), root, region, forum, posts, contents
    )


def _main_area(page: Candidates) -> Box:
    """Return the one article with a headline, or the main element, or the body: the first with enough prose."""
    mains = (box for box in page.boxes if box.label & MAIN and page.weight(box) >= 0.15 * page.total)
    area = next(mains, page.boxes[-1])
    articles = [box for box in page.boxes if box.tag == "article" and page.has_headline(box)]
    return articles[0] if len(articles) == 1 and page.weight(articles[0]) >= 0.4 * page.weight(area) else area


def _article_body(page: Candidates, boxes: list[Box], area: Box) -> Box | None:
    """Return the innermost box that is marked as the body, or whose own paragraphs are most of the prose."""
    own: defaultdict[Box | None, float] = defaultdict(float)
    for index in range(area.start, area.end):
        block = page.blocks[index]
        if page.kept[index] and block.linked <= 0.5:
            box = (block.box.parent or block.box) if block.box.tag in _ITEMS else block.box
            own[box.parent if box.tag in _RUNNING_TEXT else box] += page.between(index, index + 1)
    total = page.weight(area)
    for box in boxes:
        weight = page.weight(box)
        if (
            weight > 0.25 * total
            and box.end - box.start > 1
            and (box.label & CONTENT or (weight >= 0.6 * total and own[box] >= 0.6 * weight))
        ):
            return _whole_section(page, _with_other_parts(page, boxes, box))
    return None


def _with_other_parts(page: Candidates, boxes: list[Box], body: Box) -> Box:
    """Widen a body to take in its other parts, which adverts or pictures split off into boxes of the same class."""
    first, enough = body, 0.03 * page.weight(body)
    for part in boxes:
        if part.tag == first.tag and page.weight(part) > enough and not part.holds(first) and _is_alike(part, first):
            while body.parent and not body.holds(part):
                body = body.parent
    return body


def _whole_section(page: Candidates, box: Box) -> Box:
    """Widen a subsection, however large, to the section that begins with the headline, as in a manual."""
    outer = box
    while outer.parent and _is_section(outer.parent):
        outer = outer.parent
    return outer if _is_section(box) and page.blocks[outer.start].box.tag == "h1" else box


def _is_section(box: Box) -> bool:
    return box.tag in _SECTIONING or is_book_part(box.node)


def _is_alike(one: Box, other: Box) -> bool:
    if one.parent is other.parent:
        return _first_class(one) == _first_class(other)
    return bool(names := one.node.attrs.get("class")) and names == other.node.attrs.get("class")


def _first_class(box: Box) -> str:
    return box.node.attrs.sget("class").strip().partition(" ")[0]


def _posts(page: Candidates, boxes: list[Box], area: Box) -> list[Box]:
    """Return a thread's posts: the tightest boxes of one class that together hold most of the prose."""
    classes = defaultdict(list)
    for box in boxes:
        if box.tag != "p" and (name := _first_class(box)):
            alike = classes[name]
            while alike and box.holds(alike[-1]):
                alike.pop()
            alike.append(box)
    enough = 0.6 * page.weight(area)
    threads = [alike for alike in classes.values() if len(alike) > 1 and sum(map(page.weight, alike)) >= enough]
    return min(threads, key=lambda posts: sum(post.end - post.start for post in posts), default=[])


def _conclusion(page: Candidates, body: Box) -> list[Block]:
    """Return the prose that follows an unmarked body without a break, in the box that opens with its headline.

    Outside an article element it must begin with a heading, or it is likelier a standing note.
    """
    outer, end = body, body.end
    while outer.parent and not page.has_headline(outer):
        outer = outer.parent
    if outer.parent and not body.label & CONTENT:
        while end < outer.end and page.kept[end] and _is_written(page.blocks[end]):
            end += 1
    blocks = page.blocks[body.end : end]
    return blocks if blocks and (outer.tag == "article" or blocks[0].box.tag in HEADINGS) else []


def _is_written(block: Block) -> bool:
    if block.box.tag in HEADINGS:  # a press release closes with its publisher's portrait
        return block.linked < 0.2 and not block.text.startswith(("About ", "Über "))
    return block.linked < 0.2 and block.box.tag in ("p", "li") and block.size > 120


def _lead(page: Candidates, body: Box) -> list[Block]:
    """Return the opening summary: prose between the headline and the body, or else what is marked as such."""
    prose, marked = [], []
    for index in range(body.start - 1, max(body.start - 15, -1), -1):
        block = page.blocks[index]
        if block.box.tag == "h1" or (block.box.tag == "h2" and _opens_article(block.box, body)):
            return prose[::-1]
        if page.kept[index] and block.linked < 0.5 and block.size > 60 and not (block.box.tag == "li" and block.linked):
            if (block.box.label | (block.box.parent or block.box).label) & LEAD:
                marked.append(block)
                prose.append(block)
            elif block.size > 120:
                prose.append(block)
    return marked[:1]


def _opens_article(heading: Box, body: Box) -> bool:
    """Say whether a heading is the first thing in the article element around the body, and so its headline."""
    box = heading
    while box.tag != "article" and box.parent and box.parent.start == heading.start:
        box = box.parent
    return box.tag == "article" and box.holds(body)
