"""A page's own title, without the name of its site."""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser

from ..characters import clean
from .blocks import HEADINGS, Block

MAX_TITLE_LENGTH = 300

_SEPARATOR = re.compile(r" (?:[-–—|·•»«›/~]|::|--|//|>>?) |\s?[|｜]\s?")
_NOT_A_WORD = re.compile(r"[\W_]+")
_HOST = re.compile(r"//(?:www\.)?([^/:?#]+)")
_MAX_SITE_WORDS = 5
_SHORT_NAME = 15


def page_title(tree: LexborHTMLParser, tags: dict[str, str], blocks: list[Block], shown: list[Block], url: str) -> str:
    """Return the headline that the page's metadata confirms, or else the part of `<title>` that is not the site's."""
    nodes = (tree.head and tree.head.css("title")) or tree.tags("title")
    titles = (node.text() for node in nodes if node.parent and node.parent.tag not in ("svg", "symbol", "g"))
    if cited := _tidy(tags.get("citation_title", "")):
        return cited
    shared = _tidy(tags.get("og:title") or tags.get("twitter:title") or "")
    headlines = [_tidy(block.text) for block in blocks if block.box.tag == "h1" and not block.opening_link][:5]
    title = _tidy(next(titles, "")) or shared or next(iter(headlines), "") or _first_heading(blocks)
    cuts = [(title[: cut.start()], title[cut.end() :]) for cut in _SEPARATOR.finditer(title)]
    cuts = [(head, tail) for head, tail in cuts if head and tail]
    sites = _site_names(tags, url)
    # A side of a cut is left to the rules below, since a site's name may be in both the banner and `og:title`.
    sides = {_key(title), *(_key(side) for cut in cuts for side in cut)}
    if _key(shared) not in sites | sides and _key(shared) in map(_key, headlines):
        return shared
    if not cuts:
        own = title.partition(": ")[2]  # "Site: Headline"
        return own if len(own) > _SHORT_NAME and _key(own) in map(_key, headlines) else title
    if _key(title) in map(_key, headlines) and _key(cuts[-1][1]) not in sites:
        return title
    opening = [_key(block.text) for block in shown[:3] if block.box.tag in HEADINGS]
    if _key(cuts[0][0]) in set(opening) - sites:  # so a headline outside the main text is the site's banner
        sites |= {_key(cuts[0][1])}.intersection(map(_key, headlines)).difference(opening)
    subheadings = [block.text for block in blocks if block.box.tag == "h2"][:3]
    repeated = {_key(text) for text in (*headlines, shared, *subheadings)} - sites
    return _choose(cuts, repeated, sites) or title


def headline_of(blocks: list[Block], title: str) -> Block | None:
    """Return the heading at the start of the main text that repeats the title."""
    name = _key(title)
    for block in blocks[:3]:
        own = _key(block.text[:MAX_TITLE_LENGTH]) if block.box.tag in HEADINGS or block.is_headline else ""
        if own and name and (own == name or (block.is_headline and (own in name or name in own))):
            return block
    return None


def _choose(cuts: list[tuple[str, str]], repeated: set[str], sites: set[str]) -> str | None:
    """Choose among the ways of cutting a title in two."""
    own = [head for head, _ in cuts if _key(head) in repeated]
    # A short tail that the page repeats is more often the site's name in its banner.
    own += [tail for head, tail in cuts if _key(tail) in repeated and len(tail) > max(len(head), _SHORT_NAME)]
    if own:
        return max(own, key=len)
    for head, tail in cuts:
        if _key(tail) in sites:
            return head
        if _key(head) in sites:
            return tail
    head, tail = cuts[-1]
    return head if len(tail.split()) <= _MAX_SITE_WORDS or len(tail) < len(head) / 2 else None


def _site_names(tags: dict[str, str], url: str) -> set[str]:
    host = match[1] if (match := _HOST.search(url)) else ""
    names = (tags.get("og:site_name", ""), tags.get("application-name", ""), host, *host.split(".")[-2:-1])
    return {_key(name) for name in names} | {""}


def _first_heading(blocks: Iterable[Block]) -> str:
    return next((_tidy(block.text) for block in blocks if block.box.tag in ("h1", "h2", "h3")), "")


def _tidy(text: str) -> str:
    return clean(" ".join(text[: 10 * MAX_TITLE_LENGTH].split()))[:MAX_TITLE_LENGTH]


def _key(text: str) -> str:
    return _NOT_A_WORD.sub("", text.casefold())
