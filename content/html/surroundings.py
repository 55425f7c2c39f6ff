"""Telling an article's own images and embeds from those of its site."""

from itertools import accumulate

from .blocks import CELLS, HEADINGS, Block, Box, Media
from .class_hints import AMBIGUOUS, BOILERPLATE, CAPTION, CONTENT, GALLERY, UNWANTED
from .images import is_decoration, is_icon, is_image_file
from .outline import Outline
from .phrases import CLOSING_HEADING


class Surroundings:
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

    def is_in_gallery(self, media: Media) -> bool:
        return bool(self._labels_around(media.box) & GALLERY)

    def suit(self, media: Media, address: str) -> bool:
        """Icons are kept only in a line of text or a cell, and logos and links to other pages only amid the text."""
        box, is_amid_text = media.box, 0 < self._shown[media.index] < self._shown[-1]
        if media.tag != "img" or box.tag in CELLS or (self.has_text(box) and box.end - box.start == 1):
            return True
        if is_icon(media.node, address) or (not is_amid_text and is_decoration(media.node, address)):
            return False
        if not media.link or is_image_file(media.link) or box.tag in ("p", "figure"):
            return True
        is_in_marked_body = bool(self._root.label & CONTENT) and self._root.holds(box)
        return is_in_marked_body or is_amid_text or self.is_in_gallery(media)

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


def is_closing(block: Block) -> bool:
    """Whether a block after the article's text begins something else."""
    return block.box.tag in HEADINGS or (block.size < 100 and bool(CLOSING_HEADING.fullmatch(block.text.lower())))
