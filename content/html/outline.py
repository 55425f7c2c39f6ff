"""One walk over a parsed page, giving its paragraphs in order and the elements that hold them."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..characters import clean
from .blocks import CELLS, HEADINGS, PREFORMATTED, Block, Box, Media
from .class_hints import BOILERPLATE, CAPTION, COMMENTS, HIDDEN, LANDMARK, OVERLAY, PANEL, UNWANTED, label_of
from .notation import LONGEST_SCRIPT, STRUCK_OUT, math_text, script_text
from .parse_limits import MAX_DEPTH, too_deep
from .phrases import NEEDS_SCRIPTS

# How the walk treats a tag. These are plain ints because it compares them for every node.
_TEXT, _SKIP, _RUBY, _BREAK, _MEDIA, _INPUT, _MATH, _BLOCK, _LINK, _SCRIPT, _STRIKE, _INLINE = range(12)
_TAGS = {
    _SKIP: "canvas datalist link meta noembed noframes select source style svg template textarea title",
    _BREAK: "br",
    _MEDIA: "audio embed iframe img video",
    _RUBY: "rp rt",
    _INPUT: "input",
    _MATH: "math script",
    _BLOCK: """address article aside blockquote caption center dd details dialog dir div dl dt fieldset figcaption
        figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav noscript ol p plaintext
        pre search section summary table td th tr ul xmp""",
    _LINK: "a",
    _SCRIPT: "sub sup",
    _STRIKE: "del s strike",
    _INLINE: "button label time",
}
# What the text at hand lies within.
_IN_BOILERPLATE, _IN_CAPTION, _IN_STRIKE, _IN_SCRIPT = 1, 2, 4, 8

_LINE_BREAK = "\0"  # the parser lets this character into no text node
_ANCHOR_SIGNS = frozenset("¶#§🔗⚓")
_MAX_PRUNING_DEPTH = 50
_LONGEST_APOLOGY = 1000
# Code with nothing but syntax colouring in it is read in one call.
_MORE_THAN_COLOUR = ":not(pre, code, span), .linenos, .lineno, .ln, .line-number"


def _handling_by_tag_id() -> dict[int, tuple[int, str]]:
    """Key the handling of tags by lexbor's numbers for them, which are quicker to read than names."""
    sample = LexborHTMLParser("<p>text<!-- comment -->")
    text, comment = sample.tags("p")[0].iter(include_text=True)
    named = {sample.create_node(tag).tag_id: (how, tag) for how, tags in _TAGS.items() for tag in tags.split()}
    return {text.tag_id: (_TEXT, ""), comment.tag_id: (_SKIP, ""), **named}


_HANDLING = _handling_by_tag_id()
_OTHER = (_INLINE, "span")


class Outline:
    """The visible content under one element. Boxes are listed children first, so the root is the last.

    With `prune`, boilerplate that cannot be the content in disguise is left out unread, which saves most of the work.
    """

    def __init__(self, root: LexborNode, *, prune: bool) -> None:
        self.blocks: list[Block] = []
        self.boxes: list[Box] = []
        self.textless: list[Box] = []  # the boxes that hold no block
        self.unread: list[LexborNode] = []  # the nodes that were hidden, pruned, or of no use to a reader
        self.media: list[Media] = []
        self.switches: list[Box] = []  # the box of each checkbox
        self._pieces: list[str] = []
        self._nodes: list[LexborNode] = []
        self._linked: list[str] = []
        self._boilerplate: list[str] = []
        self._opening_link = ""
        self._is_caption = False
        self._walk(root, prune)

    def _walk(self, root: LexborNode, prune: bool) -> None:
        # This loop is most of the cost of reading a page: it has no recursion, and calls as little as it can.
        blocks, pieces, nodes, handling_of = self.blocks, self._pieces, self._nodes, _HANDLING.get
        box = Box(root, root.tag or "", 0, None, 0)
        link, within, in_pre = "", 0, False
        stack = []
        node = root.first_child
        while node is not None or stack:
            if node is None:
                node, outer, link, within, was_in_pre = stack.pop()
                if outer is not box:
                    if pieces:
                        self._end_block(box, in_pre)
                    box.end = len(blocks)
                    (self.boxes if box.end > box.start else self.textless).append(box)
                    box, in_pre = outer, was_in_pre
                node = node.next
                continue
            handling, tag = handling_of(node.tag_id, _OTHER)
            if handling == _TEXT:
                if pieces or in_pre or not node.is_empty_text_node:
                    if link or within:
                        self._add(node, node.text_content or "", link, within)
                    else:
                        pieces.append(node.text_content or "")
                        nodes.append(node)
            elif handling >= _BLOCK:
                if handling == _BLOCK and in_pre and tag == "div":  # one line of code
                    handling = _INLINE
                    if pieces and not pieces[-1].endswith(("\n", _LINE_BREAK)):
                        pieces.append(_LINE_BREAK)
                if pieces and handling == _BLOCK:
                    self._end_block(box, in_pre)
                if (child := node.first_child) is not None:
                    label = label_of(node, tag)
                    depth = len(stack)
                    if label < BOILERPLATE or _is_read(node, tag, label, handling, prune, depth < _MAX_PRUNING_DEPTH):
                        if depth >= MAX_DEPTH:
                            raise too_deep()
                        stack.append((node, box, link, within, in_pre))
                        if label & CAPTION:
                            within |= _IN_CAPTION
                        if handling == _BLOCK:
                            box = Box(node, tag, 0 if in_pre else label, box, len(blocks))
                            within &= ~_IN_BOILERPLATE
                            if tag in PREFORMATTED and not in_pre:
                                in_pre = True
                                if node.css_first(_MORE_THAN_COLOUR) is None:
                                    self._add(node, node.text(), "", 0)
                                    child = None
                        else:
                            if label & (BOILERPLATE | OVERLAY):
                                within |= _IN_BOILERPLATE
                            if handling == _LINK:
                                link = node.attrs.get("href") or ""
                                if link[:1] == "#":
                                    if child.text_content in _ANCHOR_SIGNS:
                                        self.unread.append(node)
                                        child = None
                                    link = "" if box.tag in HEADINGS else link  # a heading links to its own place
                            elif handling == _STRIKE:
                                within |= _IN_STRIKE
                            elif handling == _SCRIPT and not within & _IN_SCRIPT:
                                child = None if self._add_script(node, tag, link, within) else child
                                within |= _IN_SCRIPT
                        node = child
                        continue
                    self._leave_unread(node, tag, box, link)
            elif handling == _BREAK:
                if pieces:
                    self._add_break(node, box, in_pre)
                elif not (self.media and self.media[-1].index == len(blocks)):
                    self.unread.append(node)
            elif handling == _SKIP:
                self.unread.append(node)
            elif handling != _RUBY:  # a reading aid, which is shown but is no part of the text
                self._add_leaf(node, handling, tag, box, link, within)
            node = node.next
        if pieces:
            self._end_block(box, in_pre)
        box.end = len(blocks)
        self.boxes.append(box)

    def _add(self, node: LexborNode, text: str, link: str, within: int) -> None:
        if within & _IN_STRIKE and (words := text.strip()):
            text = text.replace(words, f"{STRUCK_OUT}{words}{STRUCK_OUT}")
        if link:
            self._linked.append(text)
            if not self._pieces:
                self._opening_link = link
        if within & _IN_BOILERPLATE:
            self._boilerplate.append(text)
        if within & _IN_CAPTION:
            self._is_caption = True
        self._pieces.append(text)
        self._nodes.append(node)

    def _add_script(self, node: LexborNode, tag: str, link: str, within: int) -> bool:
        """Add a superscript or subscript as one piece, unless it is too long to be one."""
        if not self._pieces or not 0 < len(node.text()) <= LONGEST_SCRIPT:
            return False
        self._add(node, script_text(node, tag, self._pieces[-1], linked=bool(link)), link, within)
        return True

    def _add_leaf(self, node: LexborNode, handling: int, tag: str, box: Box, link: str, within: int) -> None:
        if handling == _MEDIA:
            self.media.append(
                Media(
                    node, tag, box, len(self.blocks), link, within & (_IN_BOILERPLATE | _IN_CAPTION) == _IN_BOILERPLATE
                )
            )
        elif tag == "math":
            self._add(node, math_text(node), link, within)
        elif tag == "script":
            if node.attrs.sget("type").startswith("math/tex"):  # MathJax's source
                self._add(node, node.text(), link, within)
            else:
                self.unread.append(node)
        elif node.attrs.get("type") == "checkbox":
            self.switches.append(box)

    def _add_break(self, node: LexborNode, box: Box, in_pre: bool) -> None:
        """One `br` ends a line, and two in a row end a paragraph."""
        last = next((piece for piece in reversed(self._pieces) if not piece.isspace()), "")
        self._pieces.append(_LINE_BREAK)
        self._nodes.append(node)
        if last == _LINE_BREAK and not in_pre:
            self._end_block(box, in_pre)

    def _leave_unread(self, node: LexborNode, tag: str, box: Box, link: str) -> None:
        self.unread.append(node)
        if tag == "noscript" and (image := node.css_first("img")) is not None:  # the real one behind a lazy image
            self.media.append(Media(image, "img", box, len(self.blocks), link, False))

    def _end_block(self, box: Box, in_pre: bool) -> None:
        raw, nodes = "".join(self._pieces), self._nodes.copy()
        self._pieces.clear()
        self._nodes.clear()
        linked = _take_share(self._linked, raw) if self._linked else 0.0
        boilerplate = _take_share(self._boilerplate, raw) if self._boilerplate else 0.0
        if in_pre:
            text, boilerplate = raw.replace(_LINE_BREAK, "\n").lstrip("\n").rstrip(), 0.0
        elif _LINE_BREAK in raw:
            text = "\n".join(map(_collapse, raw.split(_LINE_BREAK))).strip()
        else:
            text = _collapse(raw)
        if text := clean(text):
            size = len(text) if text.isascii() else len(text) + 2 * max(0, len(text.encode()) - 2 * len(text))
            cell = box if box.tag in CELLS else box.parent if box.parent and box.parent.tag in CELLS else None
            link, is_caption = self._opening_link, self._is_caption
            self.blocks.append(
                Block(text, box, len(self.blocks), size, linked, boilerplate, link, is_caption, cell, nodes)
            )
        self._opening_link, self._is_caption = "", False


def _collapse(text: str) -> str:
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def _take_share(pieces: list[str], whole: str) -> float:
    """Return the share of `whole`, spaces apart, that the pieces make up, and empty the list."""
    part = "".join(pieces)
    pieces.clear()
    return 1.0 if part.strip() == whole.strip() else _ink(part) / _ink(whole)


def _ink(text: str) -> int:
    """The number of characters that are not spaces."""
    return len(text) - text.count(" ") if text.isprintable() else len("".join(text.split()))


def _is_apology(text: str) -> bool:
    """Whether a `noscript` element says nothing, or only that the page needs scripts."""
    return not text or (len(text) < _LONGEST_APOLOGY and bool(NEEDS_SCRIPTS.search(text, 0, 200)))


def _is_read(node: LexborNode, tag: str, label: int, handling: int, prune: bool, is_shallow: bool) -> bool:
    """Say whether the walk enters an element whose label is unwanted. Deep ones are not searched for their text."""
    prune = prune and is_shallow
    if handling != _BLOCK:
        if label & HIDDEN:  # MathML is often hidden beside a picture of it
            return any(child.tag == "math" for child in node.iter())
        return tag != "button" or not prune or bool(label & PANEL)
    if tag == "noscript" and is_shallow and _is_apology(node.text(separator=" ", strip=True).strip()):
        return False
    if not prune or tag == "p" or label & (COMMENTS | PANEL | CAPTION) or label & UNWANTED == HIDDEN:
        return True
    if label & LANDMARK and tag != "aside":
        return node.css_first("main, [role=main], h1, article") is not None
    text = node.text(separator=_LINE_BREAK, strip=True, skip_empty=True)
    return len(text) > 300 and max(map(len, text.split(_LINE_BREAK))) >= 80
