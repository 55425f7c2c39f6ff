"""An article as plain, sanitised HTML."""

import re
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..sanitize import ID_PREFIX, sanitize
from .article import Article
from .blocks import HEADINGS
from .links import Resolver
from .outline import Outline
from .pruning import cut_out
from .restyling import restyle

_CONTAINERS = "address article aside center dialog fieldset footer form header hgroup legend main nav noscript section"
_RENAMED = {
    **dict.fromkeys(_CONTAINERS.split(), "div"),
    **dict.fromkeys(("xmp", "listing", "plaintext"), "pre"),
    **{"tt": "code", "strike": "s", "dir": "ul", "menu": "ul"},
}
_DEMOTED = {f"h{level}": f"h{level + 1}" for level in range(1, 6)}
_RENAMED_TAG = re.compile(rf"(</?)({'|'.join([*_RENAMED, *_DEMOTED])})(?=[\s>])")
_EMPTY = ":is(p, li, h1, h2, h3, h4, h5, h6, div):empty:not([id])"
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+")  # Hebrew, Arabic and their neighbours
_SAMPLE = 40  # characters of each block
_TAKES_AN_ID = HEADINGS | {"a", "dd", "div", "dt", "figure", "li", "p", "sup", "table", "td", "tr"}
# A rule with no text after it, and a line break at the edge of a block.
_IDLE_BREAK = re.compile(r"<hr[^<>]*>(?=(?:\s|</?div\b[^<>]*>|</\w+>)*+(?:<hr|\Z))|<br>(?=\s*+</?(?:div|p|h\d)\b)")


def article_html(tree: LexborHTMLParser, outline: Outline, article: Article, resolver: Resolver) -> str:
    """The article's HTML. The tree is taken apart to make it, so everything else must be read first."""
    is_right_to_left = _is_right_to_left(article)
    holder = cut_out(tree, outline, article)
    restyle(holder)
    _rewrite_links(holder, resolver)
    for node in holder.css(_EMPTY):
        node.decompose(recursive=False)
    names = _RENAMED | _DEMOTED if any(block.box.tag == "h1" for block in article.blocks) else _RENAMED
    html = _RENAMED_TAG.sub(lambda tag: tag[1] + names.get(tag[2], tag[2]), holder.inner_html or "")
    html = _IDLE_BREAK.sub("", html)
    return sanitize(f'<div dir="rtl">{html}</div>' if is_right_to_left else html)


def _is_right_to_left(article: Article) -> bool:
    """Judged by the script, because the direction is often set in a style sheet, and feeds do not give it at all."""
    text = "".join([block.text[:_SAMPLE] for block in article.blocks if block.box.tag != "pre"])
    return not text.isascii() and sum(map(len, _RIGHT_TO_LEFT.findall(text))) > len(text) / 3


def _rewrite_links(holder: LexborNode, resolver: Resolver) -> None:
    """Make links absolute, except those to places in the article. Only those places keep their ids."""
    places: dict[str, LexborNode] = {}
    for node in holder.css("[id], a[name]"):
        for name in filter(None, (node.id, node.attrs.get("name"))):
            places.setdefault(name, node)
        if "id" in node.attrs:
            del node.attrs["id"]
    reached: dict[str, LexborNode] = {}
    for link in holder.css("a"):
        reference, _, fragment = link.attrs.sget("href").strip().partition("#")
        address, name = resolver.resolve(reference) if reference else resolver.url, unquote(fragment)
        is_local = name in places and address == resolver.url
        if not (reference or fragment) or _is_blank(link) or (is_local and link.parent and link.parent.tag in HEADINGS):
            link.attrs["href"] = ""
        elif is_local:
            reached[name] = places[name]
            link.attrs["href"] = f"#{_id_of(name)}"
        elif address:
            link.attrs["href"] = f"{address}#{fragment}" if fragment else address
        elif not reference.startswith("mailto:"):
            link.attrs["href"] = ""
    for name, node in reached.items():
        _set_id(node, _id_of(name))
    for link in holder.css('a[href=""]:not([id])'):
        link.unwrap(delete_empty=True)


def _is_blank(link: LexborNode) -> bool:
    child = link.first_child
    if child is not None and child.is_text_node and not child.is_empty_text_node:
        return False
    return not link.text(strip=True) and link.css_first("img") is None


def _id_of(name: str) -> str:
    return ID_PREFIX + re.sub(r"[^\w.:-]", "_", name)


def _set_id(node: LexborNode, name: str) -> None:
    """Put the id on the element, or on an anchor before it where the sanitiser would drop the element."""
    if node.id is None and node.tag in _TAKES_AN_ID:
        node.attrs["id"] = name
    else:
        anchor = node.parser.create_node("a")
        anchor.attrs["id"] = name
        node.insert_before(anchor, move=True)
