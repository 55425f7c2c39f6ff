"""Choosing what an article shows beside its main text: captions, footnotes, lists of links, pictures and embeds."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import unquote

from .blocks import CELLS, Block, Box, Media
from .class_hints import AMBIGUOUS, BOILERPLATE, CAPTION, CONTENT, GALLERY, HIDDEN, UNWANTED
from .embeds import embedded_address
from .images import is_at_most, is_decoration, is_image_file, noscript_around, source_of
from .links import Resolver
from .main_text import MainContent
from .outline import Outline

_NOTE_REFERENCES = 'a[href*="#"]:is(sup > *, :has(> sup), [role=doc-noteref], [class*=footnote])'
_LONGEST_NOTE = 10  # blocks
_CAPTION_REACH = 6  # the most boxes between a picture or its caption and the box that holds both
_HEADLINE_DISTANCE = 15  # the most blocks between a headline and its article's body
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
    while end < len(outline.blocks) and outline.blocks[end].is_caption:
        end += 1
    start = _headline_before(outline, start)
    surroundings = _Surroundings(outline, shown, content.root)
    nearby = [item for item in outline.media if start <= item.index <= end and surroundings.allow(item)]
    nearby = [item for item in nearby if item.index > start or _opens_article(item, content.root)]
    figures = [figure for figure in _figures(nearby, resolver) if surroundings.suit(figure)]
    return Article(shown | _captions(outline.blocks[start:end], figures, surroundings), figures)


class _Surroundings:
    """Judges an image or embed by the boxes between it and the article's text."""

    def __init__(self, outline: Outline, shown: set[Block], root: Box) -> None:
        self._root = root
        self._shown = [0, *accumulate(block in shown for block in outline.blocks)]
        self._headlines = [0, *accumulate(map(_is_teasers_headline, outline.blocks))]
        self._labels: dict[Box, int] = {}

    def allow(self, media: Media) -> bool:
        """Whether it is in no boilerplate. In a widget or teaser, it must be a figure or part of a gallery."""
        labels = self._labels_around(media.box)
        if media.in_boilerplate or labels & UNWANTED:
            return False
        return not labels & AMBIGUOUS or bool(labels & (GALLERY | CAPTION))

    def suit(self, figure: Figure) -> bool:
        """Icons are kept only in a line of text or a cell, and a thumbnail of another page only amid the text."""
        media, box = figure.media, figure.media.box
        if media.tag != "img" or box.tag in CELLS or (self.has_text(box) and box.end - box.start == 1):
            return True
        if is_decoration(media.node, figure.address):
            return False
        if not media.link or is_image_file(media.link) or box.tag in ("p", "figure"):
            return True
        is_in_marked_body = bool(self._root.label & CONTENT) and self._root.holds(box)
        return is_in_marked_body or 0 < self._shown[media.index] < self._shown[-1]

    def has_text(self, box: Box) -> bool:
        return self._shown[box.end] > self._shown[box.start]

    def _labels_around(self, box: Box | None) -> int:
        path = []
        while box and box not in self._labels and not self.has_text(box) and box is not self._root:
            path.append(box)
            box = box.parent
        labels = self._labels.get(box, 0) if box else 0
        for inner in reversed(path):
            labels = self._labels[inner] = labels | self._label(inner)
        return labels

    def _label(self, box: Box) -> int:
        """A box's label as it bears on the images in it."""
        if box.label & CAPTION or box.tag == "figure":
            return box.label & ~BOILERPLATE | CAPTION
        if box.tag == "header" or box.end <= self._root.start:  # around the opening picture
            return box.label & ~AMBIGUOUS
        return box.label | (AMBIGUOUS if self._headlines[box.end] > self._headlines[box.start] else 0)


def _is_teasers_headline(block: Block) -> bool:
    return block.linked > 0.5 and block.size > 15 and not block.is_caption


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


def _captions(blocks: list[Block], figures: list[Figure], surroundings: _Surroundings) -> set[Block]:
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


def _names_shown_figure(box: Box, surroundings: _Surroundings) -> bool:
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
    names = {unquote(link.attrs.sget("href").partition("#")[2]) for link in root.node.css(_NOTE_REFERENCES)}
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
    if any(block.box.tag == "h1" for block in outline.blocks[start : start + 3]):
        return start
    return next(
        (block.index for block in reversed(before) if block.box.tag == "h1" and not block.linked),
        start,
    )


def _hidden_boxes(outline: Outline) -> set[Box]:
    hidden: set[Box] = set()
    for box in (*reversed(outline.boxes), *reversed(outline.textless)):  # parents come first
        if box.label & HIDDEN or box.parent in hidden:
            hidden.add(box)
    return hidden
