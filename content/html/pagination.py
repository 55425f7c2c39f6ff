"""Finding the next page of an article that runs over several.

`rel=next` is not enough, since manuals and blogs give it to the next chapter or post. The next page must have this
page's address with the page number one higher, and the number must be shown to count pages.
"""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .links import Resolver

_PAGE_WORD = r"(?:page[ds]?|pagina|pagenum(?:ber)?|page_?no|pg|seite|strona)"
_IN_QUERY = re.compile(rf"[?&]{_PAGE_WORD}=(\d{{1,2}})(?=&|$)", re.I)
_IN_PATH = re.compile(rf"(?:[/_,.-]({_PAGE_WORD}|p)[/_=-]?|[/_,-])(\d{{1,2}})(?=(?:/|\.[a-z]{{3,5}})?(?:\?|$))", re.I)
_NUMBER_LABEL = re.compile(rf"\W*(?:{_PAGE_WORD}\W*)?(\d{{1,2}})\W*", re.I)
_NEXT_PAGE_LABEL = re.compile(r"next page|nächste seite|page suivante|página siguiente|次のページ|下一页", re.I)
_NEXT_LABEL = re.compile(r"\W*(?:next|continue|weiter|suivant|siguiente|次へ)?\W*", re.I)
_COMMENT_PAGES = re.compile(r"comment|kommentar", re.I)
_MAX_LINKS = 2000


class _Place(NamedTuple):
    """An address, split into that of the whole article and a page number."""

    article: str
    number: int
    is_named: bool = False  # whether the address itself calls the number a page
    is_suffix: bool = False  # `/post-2` is also what a blog calls a second post with the same title


def next_page(tree: LexborHTMLParser, resolver: Resolver) -> str | None:
    if not resolver.url:
        return None
    # `/post/7` is either page 7 of `/post`, or the first page of `/post/7`.
    for here in dict.fromkeys((_place(resolver.url), _Place(_plain(resolver.url), 1))):
        wanted = here.number + 1
        number = re.compile(rf"{wanted}(?<![1-9]{wanted})(?!\d)")
        for link in tree.css(f'a[href*="{wanted}"], link[rel~=next i]')[:_MAX_LINKS]:
            reference = link.attrs.sget("href")
            if not number.search(reference[-40:]) or not (address := _numbered(reference, resolver)):
                continue
            there = _place(address)
            if there[:2] == (here.article, wanted) and _leads_on(link, there):
                return address if _is_paged(tree, resolver, here, there) else None
    return None


def _numbered(reference: str, resolver: Resolver) -> str | None:
    is_numbered = _IN_QUERY.search(reference) or _IN_PATH.search("/" + reference.partition("#")[0])
    return (
        resolver.resolve(reference) if is_numbered and not _COMMENT_PAGES.search(reference.partition("#")[2]) else None
    )


def _place(address: str) -> _Place:
    if match := _IN_QUERY.search(address):
        rest = address[: match.start() + 1] + address[match.end() + 1 :]
        return _Place(_plain(rest), int(match[1]), True)
    if match := _IN_PATH.search(address, address.index("/", 8)):
        return _Place(
            _plain(address[: match.start()] + address[match.end() :]),
            int(match[2]),
            bool(match[1]),
            not match[1] and match[0][0] != "/",
        )
    return _Place(_plain(address), 1)


def _plain(address: str) -> str:
    path, _, query = address.partition("//")[2].partition("?")
    kept = "&".join(part for part in query.split("&") if not part.startswith("utm_"))
    return f"{path.removesuffix('.html').removesuffix('/index').rstrip('/')}?{kept.rstrip('&')}"


def _leads_on(link: LexborNode, there: _Place) -> bool:
    label = link.text(strip=True)[:100]
    if _NEXT_PAGE_LABEL.search(label) or _number_on(link) == there.number:
        return True
    is_next = "next" in link.attrs.sget("rel").lower() or bool(label and _NEXT_LABEL.fullmatch(label))
    return is_next and not there.is_suffix


def _is_paged(tree: LexborHTMLParser, resolver: Resolver, here: _Place, there: _Place) -> bool:
    """A bare number may count chapters or comic strips. It counts pages if page 1 is the address without a number."""
    if there.is_named or here.article == _plain(resolver.url or ""):
        return True
    firsts = (link for link in tree.tags("a")[:_MAX_LINKS] if _number_on(link) == 1)
    return any(_plain(resolver.resolve(link.attrs.get("href")) or "") == here.article for link in firsts)


def _number_on(link: LexborNode) -> int | None:
    match = _NUMBER_LABEL.fullmatch(link.text(strip=True)[:30])
    return int(match[1]) if match else None
