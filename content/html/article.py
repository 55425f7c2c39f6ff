"""Choosing what an article shows beside its main text: captions, footnotes, lists of links, pictures and embeds."""

from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from .blocks import Block, Box, Media
from .class_hints import AMBIGUOUS, BOILERPLATE, CAPTION, GALLERY, HIDDEN, UNWANTED, label_of
from .embeds import embedded_address
from .images import is_at_most, is_decoration, is_image_file, source_of
from .links import Resolver
from .main_text import MainContent
from .outline import Outline

_NOTE_REFERENCES = 'a[href^="#"]:is(sup > *, :has(> sup), [role=doc-noteref], [class*=footnote])'
_LONGEST_NOTE = 10  # blocks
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
    shown = {*text, *content.links, *_footnotes(outline, content.root)}
    start = min([content.root.start, *(block.index for block in text[:1])])
    end = max((block.index + 1 for block in (*text[-1:], *content.links[-1:])), default=content.root.end)
    while end < len(outline.blocks) and outline.blocks[end].is_caption:
        end += 1
    start = _headline_before(outline, start)
    surroundings = _Surroundings(outline, shown, content.root)
    nearby = [item for item in outline.media if start <= item.index <= end and surroundings.allow(item)]
    figures = [figure for figure in _figures(nearby, resolver) if surroundings.suit(figure)]
    return Article(shown | _captions(outline.blocks[start:end], figures), figures)


class _Surroundings:
    """Judges an image or embed by the boxes around it."""

    def __init__(self, outline: Outline, shown: set[Block], root: Box) -> None:
        blocks = outline.blocks
        self._root = root
        self._shown = [0, *accumulate(block in shown for block in blocks)]
        self._teasers = [0, *accumulate(block.linked > 0.5 and not block.is_caption for block in blocks)]
        self._verdicts: dict[Box, bool] = {}

    def allow(self, media: Media) -> bool:
        """Whether no box between it and the article's text is boilerplate or a teaser."""
        path, box = [], media.box
        while box and box not in self._verdicts and not self._has_text(box) and box is not self._root:
            path.append(box)
            box = box.parent
        allowed = self._verdicts.get(box, True) if box else True
        for box in reversed(path):
            allowed = self._verdicts[box] = allowed and not self._is_foreign(box)
        return allowed and not media.in_boilerplate

    def suit(self, figure: Figure) -> bool:
        """Icons are kept only within a line of text, and a thumbnail that leads to another page only amid the text."""
        media = figure.media
        if media.tag != "img" or (self._has_text(media.box) and media.box.end - media.box.start == 1):
            return True
        if is_decoration(media.node, figure.address) or label_of(media.node, "img") & UNWANTED:
            return False
        is_amid_text = 0 < self._shown[media.index] < self._shown[-1]
        return is_amid_text or not media.link or is_image_file(media.link) or media.box.tag in ("p", "figure")

    def _has_text(self, box: Box) -> bool:
        return self._shown[box.end] > self._shown[box.start]

    def _is_foreign(self, box: Box) -> bool:
        if box.label & (CAPTION | GALLERY) or box.tag == "figure":
            return bool(box.label & UNWANTED & ~BOILERPLATE)
        if box.tag == "header" or (box.label & AMBIGUOUS and box.end <= self._root.start):
            return bool(box.label & UNWANTED)
        return box.label >= AMBIGUOUS or (
            box.end > self._root.start and self._teasers[box.end] > self._teasers[box.start]
        )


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
    is_in_noscript = node.parent is not None and node.parent.tag == "noscript"
    return is_in_noscript and last is not None and last.media.box is image.box and last.media.index == image.index


def _captions(blocks: list[Block], figures: list[Figure]) -> set[Block]:
    """The captions that share a small box with a picture, and those of tables, code and quotations in a `figure`."""
    framed = set()
    for figure in figures:
        box = figure.media.box
        while box and box not in framed and box.end - box.start <= _LONGEST_NOTE:
            framed.add(box)
            box = box.parent
    after = {figure.media.index for figure in figures}
    return {block for block in blocks if block.is_caption and (block.index in after or _is_framed(block.box, framed))}


def _is_framed(box: Box, framed: set[Box]) -> bool:
    outer: Box | None = box
    while outer and outer.end - outer.start <= _LONGEST_NOTE:
        if outer in framed:
            return True
        outer = outer.parent
    return (
        box.tag == "figcaption"
        and box.parent is not None
        and box.parent.node.css_first("table, pre, blockquote") is not None
    )


def _footnotes(outline: Outline, root: Box) -> list[Block]:
    """The blocks that the text's note references lead to, wherever they stand."""
    names = {link.attrs.sget("href")[1:] for link in root.node.css(_NOTE_REFERENCES)}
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
