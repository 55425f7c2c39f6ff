from dataclasses import dataclass
from ada_url import join_url
from selectolax.lexbor import LexborHTMLParser


@dataclass(frozen=True)
class Document:
    title: str
    text: str
    language: str | None = None
    published: int | None = None
    kind: str = "article"
    canonical: str | None = None
    refresh: str | None = None
    links: tuple[str, ...] = ()
    feeds: tuple[str, ...] = ()
    noindex: bool = False
    nofollow: bool = False


def _addresses(tree: LexborHTMLParser, selector: str, url: str) -> tuple[str, ...]:
    found = {}
    for node in tree.css(selector):
        try:
            found[join_url(url, node.attrs.sget("href")).partition("#")[0]] = None
        except ValueError:
            continue
    return tuple(address for address in found if address.startswith(("http:", "https:")))


def read_html(html: str, url: str, *, links: bool = True) -> Document:
    tree = LexborHTMLParser(html)
    title = tree.css_first("title")
    found = _addresses(tree, "a[href]:not([rel~=nofollow])", url) if links else ()
    feeds = _addresses(tree, "link[type*=rss], link[type*=atom], link[type*='feed+json']", url)
    tree.strip_tags(["script", "style", "nav", "footer", "aside"])
    text = "\n\n".join(" ".join(node.text().split()) for node in tree.css("p"))
    return Document(title.text().strip() if title else "", text, links=found, feeds=feeds)


def fragment_text(html: str) -> str:
    return " ".join(LexborHTMLParser(html).text().split())
