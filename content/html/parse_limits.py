"""Parsing HTML within limits.

The standard's parsing algorithm is quadratic in the depth of nesting, in the attributes of one tag and in unclosed
formatting tags, and lexbor cannot be interrupted. So a page is screened first, and the rare one that could be slow is
measured tag by tag before it is parsed.
"""

import codecs
import re
from collections import Counter, defaultdict

import numpy as np
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from ...common.errors import TooLarge

MAX_CHARACTERS = 16_000_000
MAX_TAGS = 400_000
MAX_DEPTH = 1_000
MAX_ATTRIBUTES = 1_000
MAX_REOPENED = 500_000  # the parser copies each unclosed formatting tag into every later paragraph

_HARMLESS_TAGS = 20_000
_SAMPLING_STEP = 20_000

_XHTML = re.compile(rb"<\?xml|xhtml", re.I)
# In HTML these never close themselves, so one that does in XHTML would swallow the rest of the page.
_SELF_CLOSED = re.compile(rb"<(script|style|title|textarea|iframe|noscript|select|video|audio|canvas)\b([^<>]*)/>")
_FORMATTING = frozenset(b"b big code em font i nobr s small strike strong tt u".split())
_INLINE = _FORMATTING | {b"a", b"span", b"p"}
_CLOSED_BY_NEXT = frozenset(b"a p li dd td option optgroup".split())
_SAME_AS = {b"dt": b"dd", b"th": b"td"}
_NEVER_NESTS = frozenset(
    b"""area base body br col colgroup embed frame head hr html img input link meta param source tbody tfoot thead tr
    track wbr""".split()
)
_SELF_CLOSING = frozenset(b"svg g path circle ellipse line polygon polyline rect stop use".split())
_ATTRIBUTE = rb"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+"""
_CROWDED_TAG = re.compile(rb"<[a-z][^\s/>]*+(?:%b){%d}" % (_ATTRIBUTE, MAX_ATTRIBUTES + 1), re.I)
_FORMATTING_TAG = re.compile(
    rb"<(?=[bcefinstuBCEFINSTU][^ape>])(?i:%b)(?=[\s/])(?:%b)*+" % (b"|".join(_FORMATTING), _ATTRIBUTE)
)
_TOKEN = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(script|style)[\s>].*?(?:</\1|\Z)|<(/?)([a-z][^\s/>]*+)(?:%b)*+[\s/]*+" % _ATTRIBUTE,
    re.I | re.S,
)


def parse(html: str | bytes, *, xhtml: bool = False) -> LexborHTMLParser:
    """Parse a page, given as text or as valid UTF-8, or raise TooLarge."""
    if len(html) > MAX_CHARACTERS:
        raise TooLarge(f"The page is longer than {MAX_CHARACTERS:,} characters")
    data = (html.encode(errors="replace") if isinstance(html, str) else html).removeprefix(codecs.BOM_UTF8)
    if xhtml or _XHTML.search(data, 0, 300):
        data = _SELF_CLOSED.sub(rb"<\1\2></\1>", data)
    if _could_be_slow(data):
        _measure(data)
    return LexborHTMLParser(data, options=LexborDocumentOptions.WO_EVENTS)


def body_of(tree: LexborHTMLParser) -> LexborNode:
    """Return the body, or the root of a frameset, which has none."""
    return tree.body or tree.tags("html")[0]


def too_deep() -> TooLarge:
    return TooLarge(f"The page nests elements more than {MAX_DEPTH:,} deep")


def _could_be_slow(data: bytes) -> bool:
    """Screen the page, at a small part of the cost of measuring it."""
    tags = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("<")))  # Ten times as quick as `bytes.count`.
    if tags > MAX_TAGS:
        raise TooLarge(f"The page has more than {MAX_TAGS:,} tags")
    if tags > _HARMLESS_TAGS or (tags > _HARMLESS_TAGS / 2 and data.count(b"</") < tags / 4):
        return True
    # The parser reopens at most three formatting tags that are alike, so only different ones pile up.
    harmless_formatting = 8 * MAX_REOPENED / (tags + 1)
    if tags / 2 > harmless_formatting and len(set(_FORMATTING_TAG.findall(data))) > harmless_formatting:
        return True
    return any(_in_crowded_tag(data, position) for position in range(2 * MAX_ATTRIBUTES, len(data), _SAMPLING_STEP))


def _in_crowded_tag(data: bytes, position: int) -> bool:
    """Say whether a tag with too many attributes starts shortly before here, and not a comparison in a script."""
    start = data.rfind(b"<", max(0, position - _SAMPLING_STEP), position)
    if start < 0 or not _CROWDED_TAG.match(data, start):
        return False
    return data.rfind(b"<script", 0, start) <= data.rfind(b"</script", 0, start)


def _measure(data: bytes) -> None:
    """Follow the parser's stack of open elements closely enough to raise TooLarge where it would be slow."""
    stack = _OpenElements()
    formatting = _OpenFormatting()
    for token in _TOKEN.finditer(data):
        if not token[3]:
            continue
        if token.end() - token.start() > 2 * MAX_ATTRIBUTES and _CROWDED_TAG.match(token[0]):
            raise TooLarge(f"The page has a tag with more than {MAX_ATTRIBUTES:,} attributes")
        name, closing = token[3].lower(), bool(token[2])
        name = _SAME_AS.get(name, name)
        formatting.see(name, token[0], closing)
        if closing or name in _CLOSED_BY_NEXT:
            stack.close(name, implied=not closing)
        if not (closing or name in _NEVER_NESTS or (name in _SELF_CLOSING and token[0].endswith(b"/"))):
            stack.open(name)


class _OpenElements:
    def __init__(self) -> None:
        self.names: list[bytes] = []
        self.depths: defaultdict[bytes, list[int]] = defaultdict(list)
        self.block_depths = [-1]

    def open(self, name: bytes) -> None:
        depth = len(self.names)
        if depth >= MAX_DEPTH:
            raise too_deep()
        self.names.append(name)
        self.depths[name].append(depth)
        if name not in _INLINE:
            self.block_depths.append(depth)

    def close(self, name: bytes, *, implied: bool) -> None:
        depths = self.depths.get(name)
        if not depths:
            return
        depth = depths[-1]
        # A cell ends whatever is open in its table. Otherwise, only a block's own end tag reaches past another block.
        barriers = self.depths[b"table"] if name == b"td" else self.block_depths
        if (implied or name in _INLINE) and barriers and depth < barriers[-1]:
            return
        while len(self.names) > depth:
            self.depths[self.names.pop()].pop()
        while self.block_depths[-1] >= depth:
            self.block_depths.pop()


class _OpenFormatting:
    def __init__(self) -> None:
        self.tags: defaultdict[bytes, list[bytes]] = defaultdict(list)
        self.distinct: Counter[bytes] = Counter()
        self.reopened = 0

    def see(self, name: bytes, tag: bytes, closing: bool) -> None:
        if name not in _FORMATTING:
            self.reopened += len(self.distinct)
            if self.reopened > MAX_REOPENED:
                raise TooLarge(f"The page's unclosed formatting tags would be reopened over {MAX_REOPENED:,} times")
        elif not closing:
            self.tags[name].append(tag)
            self.distinct[tag] += 1
        elif self.tags[name]:
            opened = self.tags[name].pop()
            self.distinct[opened] -= 1
            if not self.distinct[opened]:
                del self.distinct[opened]
