"""Recognising a page that only leads to others: a tag list, an archive, a table of contents, a row of teasers.

An entry is a block that is mostly a link, a teaser is the text that follows an entry's title, and the rest is the
page's own. A short post with a long menu has entries too, so two sentences of its own call for further evidence.
"""

import re
from itertools import pairwise

from .blocks import HEADINGS, Block, size_of
from .candidates import SENTENCE
from .links import leads_off_site
from .main_text import MainContent
from .phrases import READ_MORE

_LISTING_ADDRESS = re.compile(
    r"""[^/]*//[^/]*(?:
    (?:/(?:[a-z]{2}(?:-[a-z]{2})?|blog|news|posts|articles))?/?(?:(?:index|default|home)\.\w+)?
    | (?:/.*)?/(?:tags?|categor(?:y|ies)|kategorie|schlagwort|labels?|authors?|topics?)(?:/[^/]*/?|\.\w+)?
    | (?:/.*)?/(?:archives?|archiv|sitemap|contents|genindex[^/]*|page/\d+|(?:19|20)\d\d(?:/\d\d)?)
        (?:/|/index\.\w+|\.\w+)?
    )(?:\?(?:paged?|tag|cat|s|q)=.*)?""",
    re.X | re.I,
)
_TAG_ADDRESS = re.compile(r"/(?:tags?|categor(?:y|ies)|kategorie|schlagwort|label|author)/[^/]+/?$", re.I)
_LISTING_TITLE = re.compile(
    r"""(?:tags?|topics|categor(?:y|ies)|kategorien?|schlagwort|schlagwörter|archives?|archiv|author)
        (?:\ archives?)?(?::.*|\ for\ .*)?
    | (?:\w+\ ){1,2}archives
    | (?:all\ |latest\ |recent\ |blog\ )?(?:posts|articles|entries)(?:\ (?:tagged|in|by|from)\ .*)?
    | (?:\w+\ ){0,2}index | (?:table\ of\ )?contents | site\ ?map | search\ results.* | .*\ page\ \d+""",
    re.X,
)
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]?(?:\s|$)|[。！？]")
_PARAGRAPH = 60
_LONGEST_TEASER = 700
_LONGEST_INTRODUCTION = 1500
_DETAILS = 30  # the room beside an entry for its date or count


def is_named_as_listing(title: str, url: str) -> bool:
    return bool(_LISTING_ADDRESS.fullmatch(url) or _LISTING_TITLE.fullmatch(title.lower()))


def is_listing(content: MainContent, title: str, url: str) -> bool:
    """Say whether the page is mostly links or teasers, with too little prose of its own to be a short post."""
    if title.startswith("Index of /"):
        return True
    named = is_named_as_listing(title, url)
    if not named and not content.contents and _has_long_passage(content.blocks):
        return False
    region = _after_headline(content.region)
    entries = [index for index, block in enumerate(region) if _is_entry(block)]
    many = len(entries) >= 5 or sum(region[index].size for index in entries) > 60 * (1 if named else 3)
    if _TAG_ADDRESS.search(url) and _opens_with_an_entry(region, url):
        return True
    if not many and len(entries) < (2 if named else 3):
        return False
    own, teasers = _own_and_teasers(region, entries, url, named=named, forum=content.forum)
    prose = [block for block in own if block.size >= SENTENCE / 2]
    details = size_of(own) - size_of(prose)
    own_size = size_of(prose) + max(0, details - _DETAILS * len(entries))
    listed = size_of(region) - own_size
    if named or content.contents > 0.7 * len(region):
        return listed > own_size * (1 if teasers and own_size < _LONGEST_INTRODUCTION else 2) and bool(
            many or teasers or not prose
        )
    if teasers >= 8 and listed > 8 * own_size:
        return True
    sentences = sum(len(_SENTENCE_END.findall(block.text)) for block in prose)
    return sentences < 2 and size_of(prose) < 150 and listed > 2 * own_size and bool(many or teasers or not own)


def is_running_prose(content: MainContent) -> bool:
    """Say whether a page is surely no listing. Only then is its next page more of the same article."""
    prose = size_of([block for block in content.blocks if block.size >= _PARAGRAPH or block.is_verbatim])
    entries = sum(
        block.linked > 0.5 and block.size > SENTENCE / 2 and content.root.holds(block.box) for block in content.region
    )
    return prose > 0.6 * size_of(content.blocks) and prose > _LONGEST_TEASER * (entries - 3) and not content.forum


def _opens_with_an_entry(region: list[Block], url: str) -> bool:
    """Say whether the first heading leads to another page, as where a tag has only one post."""
    heading = next((block for block in region[:3] if block.box.tag in HEADINGS and block.linked > 0.9), None)
    return heading is not None and not url.rstrip("/").endswith(heading.opening_link.rstrip("/"))


def _has_long_passage(blocks: list[Block]) -> bool:
    passage = 0
    for block in blocks:
        passage = 0 if block.linked > 0.5 or block.opening_link or block.box.tag in HEADINGS else passage + block.size
        if passage > 2 * _LONGEST_TEASER:
            return True
    return False


def _after_headline(region: list[Block]) -> list[Block]:
    """Return the blocks after the headline, as far as the end of its article element, if it has one."""
    for index, block in enumerate(region):
        if block.box.tag == "h1" and block.linked < 0.5:
            article = block.box
            while article.parent and article.tag != "article":
                article = article.parent
            return [later for later in region[index + 1 :] if article.holds(later.box)]
        if block.size > 200 and block.linked < 0.5:
            break
    return region


def _own_and_teasers(
    region: list[Block], entries: list[int], url: str, *, named: bool, forum: bool
) -> tuple[list[Block], int]:
    """Return the text that belongs to no entry, and how many entries have a teaser. A lone teaser is none."""
    own: list[Block] = []
    teasers: list[list[Block]] = []
    for before, after in pairwise([-1, *entries, len(region)]):
        run = [block for block in region[before + 1 : after] if block.box.tag not in HEADINGS]
        title = region[before] if before >= 0 and _is_title(region[before], url, named=named) else None
        if title and title.box.tag == "li" and title.size * (1 - title.linked) > SENTENCE:
            teasers.append([title])
        continued = after < len(region) and READ_MORE.match(region[after].text.lower())
        whole_post = named and title and title.box.tag in HEADINGS
        brief = size_of(run) <= _LONGEST_TEASER and sum(block.size >= 2 * SENTENCE for block in run) <= 2
        if size_of(run) >= SENTENCE / 2 and (whole_post or ((title or continued) and brief)):
            teasers.append(run)
        else:
            own += run
    if len(teasers) < (2 if named else 3) or (forum and not named):
        return own + [block for run in teasers for block in run], 0
    return own, len(teasers)


def _is_entry(block: Block) -> bool:
    if block.linked > 0.5 or not block.linked:
        return block.linked > 0.5
    if block.box.tag in ("li", "dt", "td"):
        return block.size < 300 if block.opening_link else block.size * (1 - block.linked) < _DETAILS
    return bool(block.opening_link) and block.size < 4 * _DETAILS and not _SENTENCE_END.search(block.text)


def _is_title(entry: Block, url: str, *, named: bool) -> bool:
    """Say whether an entry names another page of the site, as a teaser's title does."""
    link, tag = entry.opening_link, entry.box.tag
    if named and tag in ("td", "dt"):
        return not link.startswith("#")
    if named and tag in HEADINGS:
        return "#" not in link
    if not link or "#" in link or leads_off_site(link, url):
        return False
    return (
        tag in HEADINGS
        or tag == "dt"
        or ((" " in entry.text or entry.size > 25) and not READ_MORE.match(entry.text.lower()))
    )
