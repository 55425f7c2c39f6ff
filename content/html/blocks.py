"""One walk over a parsed page, giving its paragraphs in order and the elements that hold them."""

from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..characters import clean
from .class_hints import BOILERPLATE, COMMENTS, HIDDEN, LANDMARK, OVERLAY, PANEL, UNWANTED, label_of
from .parse_limits import MAX_DEPTH, too_deep

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
CELLS = frozenset(("td", "th"))
PREFORMATTED = frozenset(("pre", "xmp", "listing", "plaintext"))
VERBATIM = CELLS | PREFORMATTED  # data, where any word may stand alone and anything may be repeated

_TEXT, _SKIP, _BREAK, _BLOCK, _LINK, _INLINE = range(6)
_TAGS = {
    _SKIP: """annotation audio canvas datalist embed iframe img input link meta noembed noframes rp rt script select
        source style svg template textarea title video wbr""",
    _BREAK: "br",
    _BLOCK: """address article aside blockquote caption center dd details dialog dir div dl dt fieldset figcaption
        figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav noscript ol p plaintext
        pre search section summary table td th tr ul xmp""",
    _LINK: "a",
}
_LINE_BREAK = "\0"  # the parser lets this character into no text node
_ANCHOR_SIGNS = frozenset("¶#§🔗⚓")
_MAX_PRUNING_DEPTH = 50
_MORE_THAN_COLOUR = ":not(pre, code, span)"  # code with nothing else in it is read in one call


def _handling_by_tag_id() -> dict[int, tuple[int, str]]:
    """Key the handling of tags by lexbor's numbers for them, which are quicker to read than names."""
    sample = LexborHTMLParser("<p>text<!-- comment -->")
    text, comment = sample.tags("p")[0].iter(include_text=True)
    named = {sample.create_node(tag).tag_id: (how, tag) for how, tags in _TAGS.items() for tag in tags.split()}
    inline = {sample.create_node(tag).tag_id: (_INLINE, tag) for tag in ("button", "label", "time")}
    return {text.tag_id: (_TEXT, ""), comment.tag_id: (_SKIP, ""), **named, **inline}


_HANDLING = _handling_by_tag_id()
_OTHER = (_INLINE, "span")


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
    size: int  # its length, with a character of Chinese or Japanese counted as three letters
    linked: float  # the share of it inside links
    boilerplate: float  # the share of it inside inline boilerplate, such as a byline
    opening_link: str  # the target of the link that it begins with, if any


class Outline:
    """The visible text under one element. Boxes are listed children first, so the root is the last.

    With `prune`, boilerplate that cannot be the content in disguise is left out unread, which saves most of the work.
    """

    def __init__(self, root: LexborNode, *, prune: bool) -> None:
        self.blocks: list[Block] = []
        self.boxes: list[Box] = []
        self._pieces: list[str] = []
        self._linked: list[str] = []
        self._boilerplate: list[str] = []
        self._opening_link = ""
        self._walk(root, prune)

    def _walk(self, root: LexborNode, prune: bool) -> None:
        # This loop is most of the cost of reading a page: it has no recursion, and calls as little as it can.
        blocks, boxes, pieces, handling_of = self.blocks, self.boxes, self._pieces, _HANDLING.get
        box = Box(root, root.tag or "", 0, None, 0)
        link, in_boilerplate, in_pre = "", False, False
        stack = []
        node = root.first_child
        while node is not None or stack:
            if node is None:
                node, outer, link, in_boilerplate, was_in_pre = stack.pop()
                if outer is not box:
                    if pieces:
                        self._end_block(box, in_pre)
                    box.end = len(blocks)
                    if box.end > box.start:
                        boxes.append(box)
                    box, in_pre = outer, was_in_pre
                node = node.next
                continue
            handling, tag = handling_of(node.tag_id, _OTHER)
            if handling == _TEXT:
                if pieces or in_pre or not node.is_empty_text_node:
                    text = node.text_content or ""
                    if link:
                        self._linked.append(text)
                        if not pieces:
                            self._opening_link = link
                    if in_boilerplate:
                        self._boilerplate.append(text)
                    pieces.append(text)
            elif handling >= _BLOCK:
                if pieces and handling == _BLOCK:
                    self._end_block(box, in_pre)
                if (child := node.first_child) is not None:
                    label = label_of(node, tag)
                    depth = len(stack)
                    if label < BOILERPLATE or _is_read(
                        node, tag, label, handling, prune and depth < _MAX_PRUNING_DEPTH
                    ):
                        if depth >= MAX_DEPTH:
                            raise too_deep()
                        stack.append((node, box, link, in_boilerplate, in_pre))
                        if handling == _BLOCK:
                            box = Box(node, tag, 0 if in_pre else label, box, len(blocks))
                            in_boilerplate = False
                            if tag in PREFORMATTED and not in_pre:
                                in_pre = True
                                if node.css_first(_MORE_THAN_COLOUR) is None:
                                    pieces.append(node.text())
                                    child = None
                        else:
                            in_boilerplate = in_boilerplate or bool(label & (BOILERPLATE | OVERLAY))
                            if handling == _LINK:
                                link = node.attrs.get("href") or ""
                                if link[:1] == "#":
                                    child = None if child.text_content in _ANCHOR_SIGNS else child
                                    link = "" if box.tag in HEADINGS else link  # a heading links to its own place
                        node = child
                        continue
            elif handling == _BREAK and pieces:
                pieces.append(_LINE_BREAK)
            node = node.next
        if pieces:
            self._end_block(box, in_pre)
        box.end = len(blocks)
        boxes.append(box)

    def _end_block(self, box: Box, in_pre: bool) -> None:
        raw = "".join(self._pieces)
        self._pieces.clear()
        linked = _take_share(self._linked, raw) if self._linked else 0.0
        boilerplate = _take_share(self._boilerplate, raw) if self._boilerplate else 0.0
        if in_pre:
            texts, boilerplate = [raw.replace(_LINE_BREAK, "\n").lstrip("\n").rstrip()], 0.0
        elif _LINE_BREAK in raw:
            lines = "\n".join(map(_collapse, raw.split(_LINE_BREAK)))
            texts = [text.strip() for text in lines.split("\n\n")]
        else:
            texts = [_collapse(raw)]
        for text in map(clean, texts):
            size = len(text)
            if not text.isascii():
                size += 2 * max(0, len(text.encode()) - 2 * size)
            if text:
                self.blocks.append(Block(text, box, size, linked, boilerplate, self._opening_link))
        self._opening_link = ""


def render(blocks: list[Block]) -> str:
    """Join blocks with blank lines, and the cells of a table row with spaces."""
    parts = []
    row = None
    for block in blocks:
        previous_row, box = row, block.box
        row = box.parent if box.tag in CELLS and box.end - box.start == 1 else None
        parts += (" " if row is not None and row is previous_row else "\n\n", block.text)
    return "".join(parts[1:])


def size_of(blocks: list[Block]) -> int:
    return sum(block.size for block in blocks)


def _collapse(text: str) -> str:
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def _take_share(pieces: list[str], whole: str) -> float:
    """Return the share of `whole`, spaces apart, that the pieces make up, and empty the list."""
    part = "".join(pieces)
    pieces.clear()
    return 1.0 if part == whole else len("".join(part.split())) / (len("".join(whole.split())) or 1)


def _is_read(node: LexborNode, tag: str, label: int, handling: int, prune: bool) -> bool:
    """Say whether the walk enters an element whose label is unwanted."""
    if handling != _BLOCK:
        return not label & HIDDEN and (tag != "button" or not prune or bool(label & PANEL))
    if not prune or tag == "p" or label & (COMMENTS | PANEL) or label & UNWANTED == HIDDEN:
        return True
    if label & LANDMARK and tag != "aside":
        return node.css_first("main, [role=main], h1, article") is not None
    text = node.text(separator=_LINE_BREAK, strip=True, skip_empty=True)
    return len(text) > 300 and max(map(len, text.split(_LINE_BREAK))) >= 80
