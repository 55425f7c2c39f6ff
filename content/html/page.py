"""Reading a page or a fragment of HTML, with one parse."""

import re
from dataclasses import replace
from html import escape

from ..characters import clean
from ..document import Document
from ..sanitize import sanitize
from .article import Figure, main_article, whole_fragment
from .authors import page_authors
from .blocks import render
from .index_pages import is_named_as_listing, is_running_prose
from .links import Resolver, declared_links, page_links
from .main_text import find_content
from .markup import article_html
from .metadata import Metadata
from .outline import Outline
from .page_kind import kind_of
from .page_media import first_picture, page_enclosure, page_image
from .pagination import next_page
from .parse_limits import body_of, parse
from .title import headline_of, page_title

_END_TAG = re.compile(r"</[a-z]")
_SHORTEST_ABSTRACT = 200
_LARGEST_LANDING_PAGE = 4000
"""The most that a paper's landing page says beside the abstract. With more, the page is taken to hold the paper."""


def read_html(html: str | bytes, url: str, *, links: bool = True, xhtml: bool = False) -> Document:
    """Read the page whose final address is `url`, from text or valid UTF-8. Raise TooLarge for one past a limit."""
    tree = parse(html, xhtml=xhtml)
    pruned = outline = Outline(body_of(tree), prune=True)
    content = find_content(outline, url)
    metadata = Metadata(tree)
    resolver = Resolver(tree, url)
    if blocks := content.blocks or content.region:
        article = main_article(outline, content, blocks, resolver)
    else:
        outline = Outline(body_of(tree), prune=False)
        blocks, article = outline.blocks, whole_fragment(outline, resolver)
    title, text = page_title(tree, metadata.tags, pruned.blocks, blocks, url), render(blocks)
    kind = kind_of(tree, content, blocks, title, url)
    may_go_on = (
        kind == "article" and is_running_prose(content) and not is_named_as_listing(title, url.partition("?")[0])
    )
    canonical, feeds = declared_links(tree, resolver)
    article = replace(article, blocks=article.blocks - {headline_of(blocks, title)})
    document = Document(
        title=title,
        text=text,
        language=metadata.language(),
        published=metadata.published(url),
        kind=kind,
        authors=page_authors(tree, metadata),
        image=page_image(metadata, article.figures, resolver),
        enclosure=page_enclosure(metadata, article.figures, resolver, len(text)),
        next_page=next_page(tree, resolver) if may_go_on else None,
        canonical=canonical,
        refresh=resolver.resolve(metadata.refresh()),
        links=page_links(tree, content.root.node, resolver) if links else (),
        feeds=feeds,
        noindex=metadata.forbids("noindex"),
        nofollow=metadata.forbids("nofollow"),
        html=article_html(tree, outline, article, resolver),  # last, since it takes the tree apart
    )
    if document.enclosure and kind == "shell":  # a player, whose only words are in its metadata
        notes = _from_tag(metadata.tags.get("og:description") or metadata.tags.get("description", ""), url)
        document = replace(document, text=notes.text, html=notes.html, kind="article")
    return _with_abstract(document, metadata, resolver)


def read_fragment(html: str, url: str) -> Document:
    """Read all of a feed entry's content or a saved excerpt, whose links are relative to `url`. It has no title."""
    tree = parse(html)
    outline = Outline(body_of(tree), prune=False)
    resolver = Resolver(tree, url)
    article = whole_fragment(outline, resolver)
    text = render([block for block in outline.blocks if block in article.blocks]) or _description(article.figures)
    image = first_picture(article.figures)
    return Document("", text, article_html(tree, outline, article, resolver), image=image)


def fragment_text(html: str) -> str:
    """Return all the text of a title or other fragment. Raise TooLarge for one past a limit."""
    return render(Outline(body_of(parse(html)), prune=False).blocks)


def _description(figures: list[Figure]) -> str:
    """What pictures say of themselves, which is all the text that a comic strip has."""
    images = (figure.media.node.attrs for figure in figures if figure.media.tag == "img")
    texts = (clean(" ".join((image.get("title") or image.sget("alt")).split())) for image in images)
    return "\n\n".join(dict.fromkeys(filter(None, texts)))


def _from_tag(content: str, url: str) -> Document:
    """Read a meta tag's content, which is plain text unless it has an end tag."""
    return read_fragment(content if _END_TAG.search(content) else f"<p>{escape(content)}", url)


def _with_abstract(document: Document, metadata: Metadata, resolver: Resolver) -> Document:
    """Add a paper's abstract. On a landing page it replaces the text, the rest of which is the archive's own."""
    cited = metadata.tags.get("citation_abstract")
    if not cited:
        return document
    abstract = _from_tag(cited, resolver.url or "")
    document = replace(document, abstract=abstract.text)
    is_elsewhere = any(name in metadata.tags for name in ("citation_pdf_url", "citation_doi", "citation_arxiv_id"))
    room = _LARGEST_LANDING_PAGE if is_elsewhere and len(abstract.text) >= _SHORTEST_ABSTRACT else 0
    if document.kind == "article" and len(document.text) > len(abstract.text) + room:
        return document
    pdf = resolver.resolve(metadata.tags.get("citation_pdf_url"))
    html = abstract.html + (sanitize(f'<p><a href="{escape(pdf)}">PDF</a></p>') if pdf else "")
    return replace(document, text=abstract.text, html=html, kind="article", next_page=None)
