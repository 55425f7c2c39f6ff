"""XML as feeds and sitemaps really write it."""

import re
from html import escape, unescape
from html.entities import html5
from typing import Any

from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

from ...common.errors import TooLarge

MAX_TAGS = 2_000_000

Element = Any

_PROLOG = re.compile(r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE(?>[^>\[]*)(?:\[.*?\]\s*)?>\s*)*+", re.S | re.I)
_ROOT = re.compile(r"<(?:[\w.-]+:)?(rss|RDF|feed|entry|urlset|sitemapindex)[\s>/]")
_REPAIRS = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
    r"|&#(5[56]\d{3}|[xX][dD][89abAB][0-9a-fA-F]{2});&#(5[67]\d{3}|[xX][dD][c-fC-F][0-9a-fA-F]{2});"
    r"|&(?!(?:amp|lt|gt|quot|apos);)(#?\w{1,32};)?|<(?![^\W\d]|[/!?])",
    re.S,
)
_HTML_NAME = re.compile("[A-Za-z][A-Za-z0-9]*")
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _start(text: str) -> re.Match[str] | None:
    prolog = _PROLOG.match(text)
    return _ROOT.match(text, prolog.end() if prolog else 0) or (
        # PHP prints its warnings ahead of the prolog.
        None if re.search("<html|<body|<!doctype html", text[:2000], re.I) else _ROOT.search(text, 0, 2000)
    )


def root_name(text: str) -> str | None:
    """The name of the outermost element, if it is that of a feed or a sitemap."""
    return match[1] if (match := _start(text)) else None


def _repaired(match: re.Match[str]) -> str:
    if match[0].startswith("<!["):
        return escape(match[0][9:].removesuffix("]]>"), quote=False)
    if match[1]:
        units = (chr(int(unit[1:], 16) if unit[0] in "xX" else int(unit)) for unit in match.group(1, 2))
        return "".join(units).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return escape(unescape(match[0]) if match[3] and (match[3][0] == "#" or match[3] in html5) else match[0])


def parse(text: str) -> Element:
    """The tree of a text that has a `root_name`.

    The DTD is dropped, so no entity of the document's own is ever expanded. HTML's entities, bare ampersands and
    references to no character are mended first, because the parser would drop the text around them.
    """
    if text.count("<") > MAX_TAGS:
        raise TooLarge(f"It has more than {MAX_TAGS:,} tags")
    start = _start(text)
    mended = _ILLEGAL.sub("", _REPAIRS.sub(_repaired, text[start.start() if start else 0 :]))
    parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True, remove_pis=True)
    root = etree.fromstring(mended.encode(), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise TooLarge("Its elements are nested too deeply, or one of them is too long")
    return etree.Element("empty") if root is None else root


def name_of(element: Element) -> str:
    """The local name, also where the prefix was never declared."""
    return element.tag.rpartition("}")[2].rpartition(":")[2] if isinstance(element.tag, str) else ""


def text_of(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext()).strip()


def markup_of(element: Element) -> str:
    """The content as HTML, whether it was escaped or written as elements."""
    if not len(element):
        return element.text or ""
    for child in element.iterdescendants(etree.Element):
        child.tag = name if _HTML_NAME.fullmatch(name := name_of(child)) else "span"
    return (element.text or "") + "".join(etree.tostring(child, encoding="unicode", method="html") for child in element)
