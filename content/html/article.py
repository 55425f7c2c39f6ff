"""Choosing what an article shows beside its main text: captions, footnotes, lists of links, pictures and embeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from .blocks import HEADINGS, Block, Box, Media
from .class_hints import BOILERPLATE, CONTENT, HIDDEN, LEAD
from .embeds import embedded_address
from .images import is_at_most, is_image_file, noscript_around, source_of
from .links import Resolver
from .main_text import MainContent
from .outline import Outline
from .surroundings import Surroundings, is_closing

NOTE_REFERENCE = 'a[href*="#"]:is(sup > *, :has(> sup), [role=doc-noteref], [class*=footnote])'
_LONGEST_NOTE = 10  # blocks
_CAPTION_REACH = 6  # the most boxes between a picture or its caption and the box that holds both
_HEADLINE_DISTANCE = 15  # the most blocks between a headline and its article's body
_SUBTITLE = 40  # the least size of one
_LARGEST_TRACKER = 2  # pixels


class Figure(NamedTuple):
    """An image or embed that is kept, with its absolute address."""

    media: Media
    address: str


@dataclass(frozen=True, slots=True)
class Article:
    """The parts of an outline that are shown."""

    blocks: set[Block]
    figures: list[Figure]
    posts: Sequence[Box] = ()  # those of a forum's thread


def whole_fragment(outline: Outline, resolver: Resolver) -> Article:
    """All of a fragment that is not hidden."""
    hidden = _hidden_boxes(outline)
    media = [item for item in outline.media if item.box not in hidden]
    return Article({block for block in outline.blocks if block.box not in hidden}, _figures(media, resolver))


def main_article(outline: Outline, content: MainContent, text: list[Block], resolver: Resolver) -> Article:
    """A page's main `text`, with all that goes with it."""
    shown = {*text, *content.extras, *_footnotes(outline, content.root)}
    start = min([content.root.start, *(block.index for block in text[:1])])
    end = max((block.index + 1 for block in (*text[-1:], *content.extras[-1:])), default=content.root.end)
    end = _end_of_pictures(outline.blocks, end, content.root)
    start = _headline_before(outline, start)
    shown.update(_subtitle(outline.blocks[start : start + 2], text))
    surroundings = Surroundings(outline, shown, content.root)
    nearby = [
        item
        for item in outline.media
        if (
            start < item.index <= end
            or (item.index == start and _opens_article(item, content.root))
            or (end < item.index <= content.root.end and surroundings.is_in_gallery(item))
        )
        and surroundings.allow(item)
    ]
    figures = [figure for figure in _figures(nearby, resolver) if surroundings.suit(figure.media, figure.address)]
    return Article(shown | _captions(outline.blocks[start:end], figures, surroundings), figures, content.posts)


def _subtitle(opening: list[Block], text: list[Block]) -> list[Block]:
    """The line under a headline that sums up the article, unless the text opens with the same words."""
    if len(opening) < 2 or not opening[0].is_headline:
        return []
    line = opening[1]
    is_marked = line.box.tag in HEADINGS or line.box.label & LEAD
    is_new = all(block.text[:_SUBTITLE] != line.text[:_SUBTITLE] for block in text[:3])
    return (
        [line]
        if is_marked and is_new and line.size >= _SUBTITLE and not line.linked and line.box.label < BOILERPLATE
        else []
    )


def _end_of_pictures(blocks: list[Block], end: int, root: Box) -> int:
    """Pictures may go on after the last paragraph: past captions and, in a body that is marked, up to a heading."""
    limit = root.end if root.label & CONTENT else 0
    while end < len(blocks) and (blocks[end].is_caption or (end < limit and not is_closing(blocks[end]))):
        end += 1
    return end


def _figures(media: list[Media], resolver: Resolver) -> list[Figure]:
    """Those that have an address. An image that is given twice in one place, as for lazy loading, counts once."""
    figures: dict[tuple[int, str], Figure] = {}
    for item in media:
        if item.tag != "img":
            address = embedded_address(item.node, resolver)
        else:
            is_tracker = is_at_most(item.node, _LARGEST_TRACKER) and "data-src" not in item.node.attrs
            address = None if is_tracker or _is_fallback(item, figures) else source_of(item.node, resolver)
        if address:
            file = address.partition("?")[0] if is_image_file(address) else address
            figures.setdefault((item.index, file), Figure(item, address))
    return list(figures.values())


def _is_fallback(image: Media, earlier: dict[tuple[int, str], Figure]) -> bool:
    """Whether it stands in for the image before it, in browsers without scripts, or for MathML."""
    node = image.node
    if "math-fallback" in node.attrs.sget("class"):
        return True
    last = next(reversed(earlier.values()), None)
    is_beside = last is not None and last.media.box is image.box and last.media.index == image.index
    return is_beside and noscript_around(node) is not None


def _captions(blocks: list[Block], figures: list[Figure], surroundings: Surroundings) -> set[Block]:
    """The captions that follow a picture or share a small box with one, and those of any `figure` that is shown."""
    pictured = {box for figure in figures for box in _small_boxes_around(figure.media.box)}
    after = {figure.media.index for figure in figures}
    return {
        block
        for block in blocks
        if block.is_caption
        and (
            block.index in after
            or not pictured.isdisjoint(_small_boxes_around(block.box))
            or _names_shown_figure(block.box, surroundings)
        )
    }


def _names_shown_figure(box: Box, surroundings: Surroundings) -> bool:
    caption = box if box.tag == "figcaption" else box.parent
    return bool(caption and caption.tag == "figcaption" and caption.parent and surroundings.has_text(caption.parent))


def _small_boxes_around(box: Box | None) -> Iterator[Box]:
    for _ in range(_CAPTION_REACH):
        if box is None or box.end - box.start > _LONGEST_NOTE:
            return
        yield box
        box = box.parent


def _footnotes(outline: Outline, root: Box) -> list[Block]:
    """The blocks that the text's note references lead to, wherever they stand."""
    names = {unquote(link.attrs.sget("href").partition("#")[2]) for link in root.node.css(NOTE_REFERENCE)}
    if not names:
        return []
    boxes = {box.node.mem_id: box for box in outline.boxes}
    notes = []
    for node in outline.boxes[-1].node.css("[id], a[name]"):
        if (node.id or node.attrs.get("name")) in names:
            while node.mem_id not in boxes and node.parent is not None:
                node = node.parent
            if (box := boxes.get(node.mem_id)) and box.end - box.start <= _LONGEST_NOTE:
                notes += outline.blocks[box.start : box.end]
    return notes


def _opens_article(media: Media, root: Box) -> bool:
    """Whether a picture above all of the article's words belongs to it, and is not the site's banner."""
    box: Box | None = media.box
    for _ in range(_HEADLINE_DISTANCE):
        if box is None or box is root or box.tag in ("article", "figure", "main"):
            return box is not None
        box = box.parent
    return False


def _headline_before(outline: Outline, start: int) -> int:
    """Where the article begins: at a headline shortly before its text, since a picture often lies between the two."""
    before = outline.blocks[max(start - _HEADLINE_DISTANCE, 0) : start]
    if any(block.is_headline for block in outline.blocks[start : start + 3]):
        return start
    return next(
        (block.index for block in reversed(before) if block.is_headline and not block.linked),
        start,
    )


def _hidden_boxes(outline: Outline) -> set[Box]:
    hidden: set[Box] = set()
    for box in (*reversed(outline.boxes), *reversed(outline.textless)):  # parents come first
        if box.label & HIDDEN or box.parent in hidden:
            hidden.add(box)
    return hidden
