"""Cutting a parsed page down to its article."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...common.addresses import site_of
from .article import Article, Figure
from .blocks import CELLS, Box, ancestry
from .images import declared_size, noscript_around
from .outline import Outline
from .restyling import flatten_code, mark_captions, rule_off

# An article that lies within one of these keeps the element. Of any other, it keeps only the content.
_MEANINGFUL = frozenset(("blockquote", "dl", "figure", "ol", "p", "pre", "table", "ul", "h1", "h2", "h3", "h4"))
_LONGEST_LABEL = 60


def cut_out(tree: LexborHTMLParser, outline: Outline, article: Article, *, whole: bool = False) -> LexborNode:
    """Return a new element that holds only the article. The tree is taken apart to make it.

    The elements around the article are left behind, unless it is to stay `whole`.
    """
    holder = tree.create_node("div")
    owners = [block.box for block in article.blocks] + [figure.media.box for figure in article.figures]
    if not owners:
        return holder
    needed, scope = ancestry([*owners, outline.boxes[-1]] if whole else owners)
    for figure in article.figures:
        _put_in_place(tree, figure)
    _remove_the_rest(outline, article, needed)
    flatten_code(article)
    rule_off([post for post in article.posts if post in needed][1:])
    while scope.tag == "tr" and scope.parent:
        scope = scope.parent
    for node in [scope.node] if scope.tag in _MEANINGFUL else list(scope.node.iter(include_text=True)):
        holder.insert_child(node, move=True)
    mark_captions(needed - {scope}, article)
    return holder


def _remove_the_rest(outline: Outline, article: Article, needed: set[Box]) -> None:
    # A row keeps all of its cells, so that the columns stay in line.
    kept = needed | {box for box in (*outline.boxes, *outline.textless) if box.tag in CELLS and box.parent in needed}
    unwanted = [box.node for box in (*outline.boxes, *outline.textless) if box.parent in kept and box not in kept]
    for block in outline.blocks:
        if block.box in kept and block not in article.blocks:
            unwanted += block.nodes
    unwanted += (media.node for media in outline.media)  # those that are kept have been replaced
    for node in unwanted + outline.unread:
        node.decompose(recursive=False)


def _put_in_place(tree: LexborHTMLParser, figure: Figure) -> None:
    """Insert a plain image, or a link in place of an embed."""
    node = figure.media.node
    if figure.media.tag == "img":
        new = tree.create_node("img")
        width, height = (str(side) if side and side > 2 else None for side in declared_size(node))
        attributes = {"alt": node.attrs.get("alt"), "title": node.attrs.get("title"), "width": width, "height": height}
        for name, value in {"src": figure.address, **attributes}.items():
            if value:
                new.attrs[name] = value
        node = noscript_around(node) or node
    else:
        link = tree.create_node("a")
        link.attrs["href"] = figure.address
        link.insert_child(_embed_label(figure))
        new = tree.create_node("p")
        new.insert_child(link, move=True)
    node.insert_before(new, move=True)


def _embed_label(figure: Figure) -> str:
    media, address = figure
    name = media.node.attrs.sget("title").strip() or {"audio": "Audio", "video": "Video"}.get(media.tag)
    if name:
        return f"{name} ({site_of(address)})"
    return address if len(address) <= _LONGEST_LABEL else f"{address[:_LONGEST_LABEL]}…"
