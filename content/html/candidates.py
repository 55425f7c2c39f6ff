"""The blocks of a page that are still in the running for its main text, and how much prose they hold."""

from itertools import accumulate

from .blocks import Block, Box
from .outline import Outline

SENTENCE = 40  # the size from which a block counts in full as prose


class Candidates:
    """Dropping is cheap, and does not change the measures until `recount` is called."""

    def __init__(self, outline: Outline) -> None:
        self.blocks = outline.blocks
        self.boxes = outline.boxes
        self.kept = [block.boilerplate <= 0.7 for block in self.blocks]
        self._weights = list(map(_weight, self.blocks))
        self.recount()

    def recount(self) -> None:
        self._sums = [0.0, *accumulate(map(float.__mul__, self._weights, self.kept))]
        self.total = self._sums[-1]

    def between(self, start: int, end: int) -> float:
        """Return the amount of prose in `blocks[start:end]`."""
        return self._sums[end] - self._sums[start]

    def weight(self, box: Box) -> float:
        return self._sums[box.end] - self._sums[box.start]

    def drop(self, start: int, end: int) -> None:
        self.kept[start:end] = [False] * (end - start)

    def drop_boxes(self, boxes: list[Box]) -> None:
        reached = 0
        for start, end in sorted((box.start, box.end) for box in boxes):
            if end > reached:
                self.drop(max(start, reached), end)
                reached = end
        if boxes:
            self.recount()

    def has_headline(self, box: Box) -> bool:
        """Say whether a box opens with a first-level heading that is no link to another page."""
        opening = self.blocks[box.start : min(box.end, box.start + 5)]
        return any(block.box.tag == "h1" and block.linked < 0.5 for block in opening)

    def within(self, box: Box) -> list[Block]:
        """Return the kept blocks of a box."""
        return [
            block
            for block, kept in zip(self.blocks[box.start : box.end], self.kept[box.start : box.end], strict=True)
            if kept
        ]


def is_menu(block: Block) -> bool:
    """Say whether a block of links looks like a menu's item, or like a whole menu on one line."""
    return block.size < 50 if block.box.tag == "li" else block.size > 240 and block.box.tag != "p"


def _weight(block: Block) -> float:
    if block.linked > 0.5:  # the title of a card counts a little, and an item of a menu not at all
        return 0.0 if is_menu(block) else 0.2 * min(block.size, 60)
    return block.size * (1 - block.linked) * (1.0 if block.size >= SENTENCE else 0.5)
