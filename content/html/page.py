"""Reading a page or a fragment of HTML, with one parse."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..document import Document
from .blocks import Outline, render
from .links import Resolver, declared_links, page_links
from .main_text import find_content
from .metadata import Metadata
from .page_kind import kind_of
from .parse_limits import parse
from .title import page_title


def read_html(html: str | bytes, url: str, *, links: bool = True) -> Document:
    """Read the page whose final address is `url`, from text or valid UTF-8. Raise TooLarge for one past a limit."""
    tree = parse(html)
    outline = Outline(_body(tree), prune=True)
    content = find_content(outline, url)
    shown = content.blocks or content.region or Outline(_body(tree), prune=False).blocks
    metadata = Metadata(tree)
    resolver = Resolver(tree, url)
    title = page_title(tree, metadata.tags, outline.blocks, shown, url)
    canonical, feeds = declared_links(tree, resolver)
    return Document(
        title=title,
        text=render(shown),
        language=metadata.language(),
        published=metadata.published(url),
        kind=kind_of(tree, content, shown, title, url),
        canonical=canonical,
        refresh=resolver.resolve(metadata.refresh()),
        links=page_links(tree, content.root.node, resolver) if links else (),
        feeds=feeds,
        noindex=metadata.forbids("noindex"),
        nofollow=metadata.forbids("nofollow"),
    )


def read_fragment(html: str, url: str) -> Document:
    """Read all of a feed entry's content or a saved excerpt, whose links are relative to `url`. It has no title."""
    return Document("", fragment_text(html))


def fragment_text(html: str) -> str:
    """Return all the text of a feed summary or other fragment. Raise TooLarge for one past a limit."""
    return render(Outline(_body(parse(html)), prune=False).blocks)


def _body(tree: LexborHTMLParser) -> LexborNode:
    """Return the body, or the root of a frameset, which has none."""
    return tree.body or tree.tags("html")[0]
