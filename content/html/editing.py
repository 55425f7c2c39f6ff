"""Changes to an article's HTML after it has been read."""

from itertools import groupby

from ..sanitize import ID_PREFIX, sanitize
from .article import Article, Figure
from .blocks import PREFORMATTED, render
from .outline import Outline
from .parse_limits import body_of, parse
from .pruning import cut_out


def without_text(html: str, unwanted: set[str]) -> tuple[str, set[str]]:
    """Return the HTML without these paragraphs and tables, and the paragraphs of the code blocks that remain."""
    tree = parse(html)
    outline = Outline(body_of(tree), prune=False)
    kept, code = set(), set()
    for table, run in groupby(
        outline.blocks, lambda block: block.cell and block.cell.parent and block.cell.parent.parent
    ):
        blocks = list(run)
        if table and render(blocks) in unwanted:
            continue
        for block in blocks:
            parts = block.text.split("\n\n")
            if block.cell or not unwanted.issuperset(parts):
                kept.add(block)
                code.update(parts if block.box.tag in PREFORMATTED else ())
    figures = [Figure(media, media.node.attrs.sget("src")) for media in outline.media]
    holder = cut_out(tree, outline, Article(kept, figures), whole=True)
    return sanitize(holder.inner_html or ""), code


def with_numbered_ids(html: str, number: int) -> str:
    """Put a number into every id and every link to one, so that the HTML can stand beside another part's."""
    body = body_of(parse(html))
    for name, start in (("id", ID_PREFIX), ("href", f"#{ID_PREFIX}")):
        for node in body.css(f'[{name}^="{start}"]'):
            node.attrs[name] = node.attrs.sget(name).replace(start, f"{start}{number}-", 1)
    return sanitize(body.inner_html or "")
