"""The parts of a page's outline, and their plain text."""

from dataclasses import dataclass
from itertools import groupby

from selectolax.lexbor import LexborNode

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
CELLS = frozenset(("td", "th"))
PREFORMATTED = frozenset(("pre", "xmp", "listing", "plaintext"))


@dataclass(slots=True, eq=False)
class Box:
    """A block-level element, which holds the outline's `blocks[start:end]`."""

    node: LexborNode
    tag: str
    label: int
    parent: "Box | None"
    start: int
    end: int = 0

    def holds(self, other: "Box") -> bool:
        return self.start <= other.start and other.end <= self.end


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, heading, list item or table cell."""

    text: str
    box: Box
    index: int  # its place in the outline
    size: int  # its length, with a character of Chinese or Japanese counted as three letters
    linked: float  # the share of it inside links
    boilerplate: float  # the share of it inside inline boilerplate, such as a byline
    opening_link: str  # the target of the link that it begins with, if any
    is_caption: bool
    cell: Box | None  # the table cell that it is in, directly or as a paragraph
    nodes: list[LexborNode]  # the nodes that its text came from

    @property
    def is_headline(self) -> bool:
        return self.box.tag == "h1" or (self.box.parent is not None and self.box.parent.tag == "h1")

    @property
    def is_verbatim(self) -> bool:
        """Whether it is code or a table's datum, where any word may stand alone and anything may be repeated."""
        return self.box.tag in PREFORMATTED or self.box.tag in CELLS or _row_of(self) is not None


@dataclass(slots=True, eq=False)
class Media:
    """An image, a player or an embedded page."""

    node: LexborNode
    tag: str
    box: Box
    index: int  # the number of blocks before it
    link: str  # the target of the link around it, if any
    in_boilerplate: bool  # whether inline boilerplate is around it


def render(blocks: list[Block]) -> str:
    """Join blocks with blank lines. A table has a line for each row, with bars between its cells."""
    parts = []
    table = None
    for row, run in groupby(blocks, _row_of):
        if row is None:
            parts += ("\n\n", "\n\n".join([block.text for block in run]))
            table = None
        else:
            cells = _cell_texts(row, list(run))
            previous, table = table, row.parent if len(cells) > 1 else None
            parts += ("\n" if table and table is previous else "\n\n", " | ".join(cells).strip())
    return "".join(parts[1:])


def size_of(blocks: list[Block]) -> int:
    return sum(block.size for block in blocks)


def ancestry(boxes: list[Box]) -> tuple[set[Box], Box]:
    """Return the boxes with all of their ancestors, and the innermost box that holds them all."""
    path = [boxes[0]]
    while parent := path[-1].parent:
        path.append(parent)
    found, junctions = set(path), set()
    for box in boxes:
        while box not in found and box.parent:
            found.add(box)
            box = box.parent
        junctions.add(box)
    return found, next(box for box in reversed(path) if box in junctions)


def _row_of(block: Block) -> Box | None:
    """The row in which the block fills a cell by itself, if any."""
    cell = block.cell
    return cell.parent if cell and cell.end - cell.start == 1 and block.box.tag not in PREFORMATTED else None


def _cell_texts(row: Box, blocks: list[Block]) -> list[str]:
    """The texts of a row's cells. Empty cells keep their columns, unless some of the row is elsewhere."""
    if len(blocks) < row.end - row.start:
        return [block.text for block in blocks]
    texts = {block.cell.node.mem_id: block.text for block in blocks if block.cell}
    if len(blocks) == 1 and blocks[0].size > 80:  # a paragraph between spacers
        return [blocks[0].text]
    cells = [texts.pop(node.mem_id, "").replace("\n", " ") for node in row.node.iter() if node.tag in CELLS]
    return cells if len(cells) > 1 and not texts else [block.text for block in blocks]
