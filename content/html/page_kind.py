"""Whether a page is something to read. In doubt it is, since any other kind is never recommended."""

from selectolax.lexbor import LexborHTMLParser

from ..document import DocumentKind
from .blocks import HEADINGS, Block
from .candidates import SENTENCE
from .index_pages import is_listing, is_named_as_listing
from .interstitials import is_interstitial
from .main_text import MainContent
from .phrases import NEEDS_SCRIPTS


def kind_of(tree: LexborHTMLParser, content: MainContent, shown: list[Block], title: str, url: str) -> DocumentKind:
    """Judge a page. `shown` is its main text or, where there is none, whatever text it has."""
    # An interstitial's own words are boilerplate anywhere else, so they may be missing from the main text.
    spoken = shown if any(map(_says_something, shown)) else content.region or shown
    if is_interstitial(tree, title, [block for block in spoken if block.linked < 0.7]):
        return "blocked"
    if is_listing(content, title, url):
        return "listing"
    if any(map(_says_something, content.blocks)):
        return "article"
    scripted = tree.css_first("script, noscript") is not None
    if len(tree.tags("a")) >= 3 and (not scripted or (content.region and is_named_as_listing(title, url))):
        return "listing"
    return "shell" if scripted or not content.blocks else "article"


def _says_something(block: Block) -> bool:
    if block.linked >= 0.7 or (block.box.tag in HEADINGS and block.size < 2 * SENTENCE):
        return False
    return block.size > 250 or not NEEDS_SCRIPTS.search(block.text)
