"""Giving plain elements to what a site marks only by its classes and styles, which an article does not keep."""

from html import escape

from selectolax.lexbor import LexborNode

from .article import NOTE_REFERENCE, Article
from .blocks import Box, ancestry
from .class_hints import CAPTION

_CALLOUTS = "div:is(.admonition, .callout, .markdown-alert, .theme-admonition, .alert, [role=note])"
_CALLOUT_TITLES = "p:is(.admonition-title, .markdown-alert-title)"
_CAPTION_PARTS = "figcaption > span + span"
_TEX = 'script[type^="math/tex"]'
_MOST_CAPTION_BLOCKS = 3
_LONGEST_DATA_CELL = 1000


def flatten_code(article: Article) -> None:
    """Give plain lines to code that has a `div` for each."""
    for block in article.blocks:
        box = block.box
        if box.tag == "pre" and len(block.nodes) > 1 and box.end - box.start == 1 and box.node.css_first("div"):
            box.node.inner_html = escape(block.text)


def rule_off(posts: list[Box]) -> None:
    for post in posts:
        post.node.insert_before(post.node.parser.create_node("hr"), move=True)


def mark_captions(boxes: set[Box], article: Article) -> None:
    pictured = ancestry([figure.media.box for figure in article.figures])[0] if article.figures else set()
    for box in boxes:
        if box.label & CAPTION and box.tag in ("div", "p") and box.parent:
            if box in pictured:
                if box.end - box.start <= _MOST_CAPTION_BLOCKS and box.parent.tag != "figure":
                    rename(box.node, "figure")
            elif box.parent in pictured and box.parent.tag != "figcaption":
                rename(box.node, "figcaption")


def restyle(holder: LexborNode) -> None:
    """Set off callouts, raise note numbers, show TeX as code, and take apart tables that are only layout."""
    for node in holder.css(f":is({_CALLOUTS}, {_CALLOUT_TITLES}, {_CAPTION_PARTS}, {_TEX}, {NOTE_REFERENCE})"):
        match node.tag:
            case "div":
                rename(node, "blockquote")
            case "p":
                _wrap_content(node, "strong")
            case "span":
                node.insert_before(" ")
            case "script":
                rename(node, "code")
            case "a" if _is_bare_number(node):
                _wrap_content(node, "sup")
    _unwrap_layout_tables(holder)


def rename(node: LexborNode, tag: str) -> None:
    """Replace an element by one with another tag and the same content."""
    renamed = _wrap_content(node, tag)
    for name in ("id", "dir"):
        if value := node.attrs.get(name):
            renamed.attrs[name] = value
    node.unwrap()


def _wrap_content(node: LexborNode, tag: str) -> LexborNode:
    wrapper = node.parser.create_node(tag)
    for child in list(node.iter(include_text=True)):
        wrapper.insert_child(child, move=True)
    node.insert_child(wrapper, move=True)
    return wrapper


def _is_bare_number(link: LexborNode) -> bool:
    """Whether a link to a note is a number that stands on the line after a word."""
    follows_text = link.prev is not None and link.parent is not None and link.parent.tag != "sup"
    return follows_text and link.text(deep=False).isdecimal()


def _unwrap_layout_tables(holder: LexborNode) -> None:
    tables = holder.css("table")
    outer = {table.mem_id for table in holder.css("table:has(table)")} if len(tables) > 1 else set()
    for table in tables:
        groups = [child for child in table.iter() if child.tag in ("thead", "tbody", "tfoot")]
        rows = [row for group in groups for row in group.iter() if row.tag == "tr"]
        cells = [cell for row in rows for cell in row.iter() if cell.tag in ("td", "th")]
        has_headers = any(cell.tag == "th" for cell in cells)
        is_declared = table.attrs.get("role") == "presentation"
        if is_declared or (not has_headers and (table.mem_id in outer or _is_layout(rows, cells))):
            for node in (*cells, *(child for child in table.iter() if child.tag == "caption")):
                rename(node, "div")
            for node in (*rows, *groups):
                node.unwrap(delete_empty=True)
            rename(table, "div")


def _is_layout(rows: list[LexborNode], cells: list[LexborNode]) -> bool:
    """Whether a table has one column, one cell with text, or a whole passage in a cell."""
    sizes = [len(cell.text(strip=True)) for cell in cells]
    return len(cells) <= len(rows) or sum(map(bool, sizes)) < 2 or max(sizes) > _LONGEST_DATA_CELL
