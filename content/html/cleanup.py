"""The last touches to the chosen blocks: lists of links, scraps at the edges, empty sections and repeats."""

from .blocks import CELLS, HEADINGS, Block, Box, size_of
from .candidates import SENTENCE, is_menu
from .class_hints import CONTENT

_LINKED = 0.7
_PROSE = 60
_LISTED = HEADINGS | CELLS | {"li"}
_WRITTEN = HEADINGS | {"p", "li", "dt", "dd"}  # where an author may well repeat a few words


def tidy_article(blocks: list[Block]) -> list[Block]:
    """Between an article's paragraphs, lists and headings may be links. Around them, bylines and labels go."""
    blocks = _from_headline(blocks)
    first, last = _prose_span(blocks)
    return _without_empty_sections(
        [
            block
            for index, block in enumerate(blocks)
            if (
                block.linked < _LINKED or (block.box.tag in _LISTED and not block.opening_link.startswith("#"))
                if first <= index <= last
                else block.linked < _LINKED and not _is_scrap(block)
            )
        ]
    )


def tidy_sections(blocks: list[Block], *, marked: bool) -> list[Block]:
    """On a page of sections, links before and after the prose go, unless links are what the page is made of.

    Unless the page has `marked` its main area, a list of short links beside the prose is taken for a menu.
    """
    blocks = _from_headline(blocks)
    unlinked = [block for block in blocks if block.linked < _LINKED]
    has_menus = not marked and any(block.size >= SENTENCE for block in unlinked)
    links = [block for block in blocks if block.linked >= _LINKED and not (has_menus and is_menu(block))]
    if size_of(links) > size_of(unlinked):
        return blocks
    first, last = _prose_span(blocks)
    return _without_empty_sections(
        [
            block
            for index, block in enumerate(blocks)
            if block.linked < _LINKED or (first < index < last and not block.opening_link.startswith("#"))
        ]
    )


def extra_blocks(candidates: list[Block], text: list[Block]) -> list[Block]:
    """Return what an author wrote within or after the text, but the text leaves out, with the headings above it.

    These are lines and lists of links, and list items, quotations and summaries that repeat something.
    """
    chosen, extras, heading = set(text), [], None
    for block in candidates:
        box = block.box
        if not text or block.index < text[0].index or block in chosen:
            heading = None
        elif box.tag in HEADINGS and (block.linked < _LINKED or block.index > text[-1].index):
            heading = block
        elif (
            block.cell
            or box.tag == "summary"
            or _is_listed_or_quoted(box)
            or (block.linked >= _LINKED and box.tag in _WRITTEN and not block.opening_link.startswith("#"))
        ):
            extras += [heading, block] if heading else [block]
            heading = None
    return extras


def _is_listed_or_quoted(box: Box) -> bool:
    parent = box.parent or box
    return box.tag == "li" or "blockquote" in (box.tag, parent.tag, (parent.parent or parent).tag)


def without_repeats(blocks: list[Block]) -> list[Block]:
    """Leave out text that another part of the page has given already, for another screen size or as a quotation."""
    places: dict[str, Box | None] = {}
    return [
        block
        for block in blocks
        if (block.size < 30 and block.box.tag in _WRITTEN)
        or places.setdefault(block.text, block.box.parent) is block.box.parent
        or block.is_verbatim
    ]


def _from_headline(blocks: list[Block]) -> list[Block]:
    for index, block in enumerate(blocks):
        if block.box.tag == "h1":
            return blocks[index:]
        if block.linked < 0.5 and (block.size > 100 or block.text.endswith(".")):
            break
    return blocks


def _prose_span(blocks: list[Block]) -> tuple[int, int]:
    prose = [index for index, block in enumerate(blocks) if block.linked < _LINKED and block.size >= _PROSE]
    return (prose[0], prose[-1]) if prose else (0, -1)


def _is_scrap(block: Block) -> bool:
    """Say whether a short block is loose in a layout box, and is no sentence. Some editors write a line as a div."""
    box = block.box
    if box.parent and box.parent.label & CONTENT and not {"class", "id"} & box.node.attributes.keys():
        return False
    return box.tag in ("div", "header") and box.end - box.start == 1 and block.text[-1] not in ".!?:。"


def _without_empty_sections(blocks: list[Block]) -> list[Block]:
    """Leave out the headings whose sections were dropped."""
    kept: list[Block] = []
    for block in reversed(blocks):
        tag = block.box.tag
        if tag in HEADINGS and tag != "h1" and len(blocks) > 1:
            following = kept[-1].box if kept else None
            if following is None or (
                following.tag in HEADINGS and following.tag <= tag and following.start > block.box.end
            ):
                continue
        kept.append(block)
    return kept[::-1] or blocks
