"""Whether a page is something to read. In doubt it is, since any other kind is never recommended."""

import re
from itertools import pairwise
from typing import Literal

from selectolax.lexbor import LexborHTMLParser

from .content import Content
from .outline import HEADINGS, Block
from .phrases import READ_MORE
from .selection import SENTENCE
from .walls import is_wall

Kind = Literal["article", "listing", "blocked", "shell"]

_LISTING_ADDRESS = re.compile(
    r"""[^/]*//[^/]*(?:
    (?:/(?:[a-z]{2}(?:-[a-z]{2})?|blog|news|posts|articles))?/?(?:(?:index|default|home)\.\w+)?
    | (?:/.*)?/(?:tags?|categor(?:y|ies)|kategorie|schlagwort|labels?|authors?|topics?)(?:/[^/]*/?|\.\w+)?
    | (?:/.*)?/(?:archives?|archiv|sitemap|contents|genindex[^/]*|page/\d+|(?:19|20)\d\d(?:/\d\d)?)(?:/|/index\.\w+|\.\w+)?
    )(?:\?(?:paged?|tag|cat|s|q)=.*)?""",
    re.X | re.I,
)
_LISTING_TITLE = re.compile(
    r"""(?:tags?|categor(?:y|ies)|kategorie|schlagwort|archives?|archiv|author)(?:\ archives?)?(?::.*|\ for\ .*)?
    | (?:\w+\ ){1,2}archives | (?:all\ |latest\ |recent\ |blog\ )?(?:posts|articles|entries)(?:\ (?:tagged|in|by|from)\ .*)?
    | (?:\w+\ ){0,2}index | index\ of\ /.* | (?:table\ of\ )?contents | site\ ?map | search\ results.* | .*\ page\ \d+""",
    re.X,
)
_NEEDS_SCRIPTS = re.compile(
    r"(?:enable|turn on|activate|requires?|needs?|without) javascript|javascript (?:is |must be )?(?:required|disabled|enabled)"
    r"|javascript.{0,30}aktivier|aktivier.{0,30}javascript|^\W*(?:loading|please wait|redirecting|wird geladen)\b.{0,20}$",
    re.I,
)
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]?(?:\s|$)|[。！？]")
_ENTRY_TAGS = frozenset(("li", "dt", "td"))
_LONGEST_TEASER = 700


def kind_of(tree: LexborHTMLParser, content: Content, title: str, url: str) -> Kind:
    """Judge a page by its main text and by the area around that."""
    if is_wall(tree, title, content.blocks or content.region):
        return "blocked"
    hinted = bool(_LISTING_ADDRESS.fullmatch(url) or _LISTING_TITLE.fullmatch(title.lower()))
    if _is_listing(content, hinted):
        return "listing"
    if any(_says_something(block) for block in content.blocks):
        return "article"
    scripted = tree.css_first("script") is not None
    if not scripted and len(tree.tags("a")) >= 3 or hinted and content.region and len(tree.tags("a")) >= 3:
        return "listing"
    return "shell" if scripted or not content.blocks or tree.css_first("noscript") else "article"


def _says_something(block: Block) -> bool:
    if block.linked >= 0.7 or (block.box.tag in HEADINGS and block.size < 2 * SENTENCE):
        return False
    return block.size > 250 or not _NEEDS_SCRIPTS.search(block.text)


def _is_listing(content: Content, hinted: bool) -> bool:
    """Say whether the page is mostly links or teasers, with too little prose of its own to be a short post."""
    region = _from_headline(content.region)
    if sum(block.linked > 0.5 or bool(block.opening_link) for block in region) < (2 if hinted else 3):
        return False
    own, teasers = _own_and_teasers(region, hinted)
    own_size = _size(own)
    listed = _size(region) - own_size
    if hinted or content.contents > 0.7 * len(region):
        return (
            listed > own_size and (own_size < 1500 or listed > 4 * own_size) and (teasers > 0 or listed > 2 * own_size)
        )
    if teasers >= 8 and listed > 8 * own_size and not content.forum:
        return True
    sentences = sum(len(_SENTENCE_END.findall(block.text)) for block in own if block.size >= SENTENCE / 2)
    entries = sum(map(_is_entry, region))
    return (
        sentences < 2
        and _size([block for block in own if block.size >= SENTENCE / 2]) < 150
        and listed > 2 * own_size
        and (teasers or entries >= 5 or not own)
    )


def _from_headline(region: list[Block]) -> list[Block]:
    """Return the blocks after the headline, as far as the end of its article element, if it has one."""
    for index, block in enumerate(region):
        if block.box.tag == "h1" and block.linked < 0.5:
            article = block.box
            while article.parent and article.tag != "article":
                article = article.parent
            return [later for later in region[index + 1 :] if article.holds(later.box)]
    return region


def _own_and_teasers(region: list[Block], hinted: bool) -> tuple[list[Block], int]:
    """Return the text that belongs to no entry, and how many entries have a teaser. A lone teaser is none."""
    own: list[Block] = []
    teasers: list[list[Block]] = []
    entries = [index for index, block in enumerate(region) if _is_entry(block)]
    for before, after in pairwise([-1, *entries, len(region)]):
        if run := [block for block in region[before + 1 : after] if block.box.tag not in HEADINGS]:
            title = region[before] if before >= 0 and _is_title(region[before]) else None
            continued = after < len(region) and READ_MORE.match(region[after].text.lower())
            whole_post = hinted and title and title.box.tag in HEADINGS
            if whole_post or ((title or continued) and _size(run) <= _LONGEST_TEASER):
                teasers.append(run)
            else:
                own += run
    if len(teasers) < (2 if hinted else 3):
        return own + [block for run in teasers for block in run], 0
    return own, len(teasers)


def _is_entry(block: Block) -> bool:
    return block.linked > 0.5 or (bool(block.opening_link) and block.box.tag in _ENTRY_TAGS and block.size < 150)


def _is_title(entry: Block) -> bool:
    """Say whether an entry names another page, as a teaser's title does."""
    return "#" not in entry.opening_link and (entry.box.tag in HEADINGS or entry.box.tag == "dt" or entry.size > 25)


def _size(blocks: list[Block]) -> int:
    return sum(block.size for block in blocks)
