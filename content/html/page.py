"""Reading a page or a fragment of HTML, with one parse."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..document import Document
from .article import Article, main_article, whole_fragment
from .blocks import render
from .links import Resolver, declared_links, page_links
from .main_text import find_content
from .markup import article_html
from .metadata import Metadata
from .outline import Outline
from .page_kind import kind_of
from .parse_limits import parse
from .title import headline_of, page_title


def read_html(html: str | bytes, url: str, *, links: bool = True) -> Document:
    """Read the page whose final address is `url`, from text or valid UTF-8. Raise TooLarge for one past a limit."""
    tree = parse(html)
    outline = Outline(_body(tree), prune=True)
    content = find_content(outline, url)
    metadata = Metadata(tree)
    resolver = Resolver(tree, url)
    if text := content.blocks or content.region:
        whole, article = outline, main_article(outline, content, text, resolver)
    else:
        whole = Outline(_body(tree), prune=False)
        text, article = whole.blocks, whole_fragment(whole, resolver)
    title = page_title(tree, metadata.tags, outline.blocks, text, url)
    article = Article(article.blocks - {headline_of(text, title)}, article.figures)
    canonical, feeds = declared_links(tree, resolver)
    return Document(
        title=title,
        text=render(text),
        language=metadata.language(),
        published=metadata.published(url),
        kind=kind_of(tree, content, text, title, url),
        canonical=canonical,
        refresh=resolver.resolve(metadata.refresh()),
        links=page_links(tree, content.root.node, resolver) if links else (),
        feeds=feeds,
        noindex=metadata.forbids("noindex"),
        nofollow=metadata.forbids("nofollow"),
        html=article_html(tree, whole, article, resolver),  # last, since it takes the tree apart
    )


def read_fragment(html: str, url: str) -> Document:
    """Read all of a feed entry's content or a saved excerpt, whose links are relative to `url`. It has no title."""
    tree = parse(html)
    outline = Outline(_body(tree), prune=False)
    resolver = Resolver(tree, url)
    article = whole_fragment(outline, resolver)
    text = render([block for block in outline.blocks if block in article.blocks])
    return Document("", text, html=article_html(tree, outline, article, resolver))


def fragment_text(html: str) -> str:
    """Return all the text of a title or other fragment. Raise TooLarge for one past a limit."""
    return render(Outline(_body(parse(html)), prune=False).blocks)


def _body(tree: LexborHTMLParser) -> LexborNode:
    """Return the body, or the root of a frameset, which has none."""
    return tree.body or tree.tags("html")[0]
