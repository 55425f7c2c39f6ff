"""Who wrote a page."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from itertools import takewhile

from selectolax.lexbor import LexborHTMLParser

from ...common.records import MAX_AUTHORS
from ..characters import clean
from .metadata import Metadata, is_the_pages_own
from .structured_data import is_a, is_article, text_in, values_of

_LONGEST_NAME = 60
_MOST_WORDS = 6
_META_NAMES = ("author", "article:author", "parsely-author", "sailthru.author", "dc.creator", "dcterms.creator", "byl")
_MARKED = "[rel~=author], [itemprop~=author], .p-author, .author-name, .author, .byline"
_NAME_IN_BYLINE = "[itemprop=name], .p-name, .fn, [rel~=author], .author-name"
_BY = re.compile(r"^(?:(?:\w+ )?by|von|par|por|authors?|autor(?:in)?)\b:? ?", re.I)
_AND = re.compile(r" (?:and|und|et|&) |[;、]")
# Where a byline goes on to the publication or the date.
_AFTER_NAMES = re.compile(
    r""" \ [|/·•»–—-]\  | \ \( | (?<=[a-z]{4})\.[ ]
    | \b(?:on\ )?(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|(?:mon|tue|wed|thu|fri|sat|sun)[,\ ]+(?=\w*\ ?\d))
    | \b(?:on\ )?(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?\ )?\d+\b""",
    re.I | re.X,
)
_ROLE = re.compile(
    r"[A-Z.]{2,4}|Ph\.?D.*|(?i:.*\b(?:editor|writer|reporter|correspondent|contributor|director|expert|founder)\b.*)"
)
_NOT_A_NAME = re.compile(
    r"[/@{<:]|\.[a-z]{2}|admin(?:istrator)?$|^(?i:admin\w*|unknown|anonymous|user|guest|null|staff)$"
)


def page_authors(tree: LexborHTMLParser, metadata: Metadata) -> tuple[str, ...]:
    """The names in the surest place that gives any: citation tags, JSON-LD, other meta tags, then the byline."""
    if cited := metadata.all_of("citation_author"):
        return _distinct(" ".join(reversed(name.split(",", 1))) for name in cited)  # "Lovelace, Ada"
    site = metadata.tags.get("og:site_name", "").strip().casefold()
    for bylines in _bylines(tree, metadata):
        if names := tuple(name for name in names_in(bylines) if name.casefold() != site):
            return names
    return ()


def names_in(bylines: list[str]) -> tuple[str, ...]:
    """The names in lines such as "By Ada Lovelace, Mary Somerville and Charles Babbage | The Daily"."""
    return _distinct(name for byline in bylines for name in _split(byline))


def _split(byline: str) -> list[str]:
    line = _AFTER_NAMES.split(_BY.sub("", " ".join(unescape(byline[:1000]).split())), maxsplit=1)[0]
    groups = [[name.strip(' "') for name in group.split(",") if name.strip()] for group in _AND.split(line)]
    if len(groups) == 1 and len(groups[0]) == 2 and " " not in groups[0][0]:  # "Lovelace, Ada"
        groups = [[" ".join(reversed(groups[0]))]]
    names = [name for group in groups for name in group]
    # What follows a name and a comma may be a degree or a job.
    names = names[:1] + list(takewhile(lambda name: not _ROLE.fullmatch(name), names[1:]))
    return [name for name in names if len(name.split()) <= _MOST_WORDS and not _NOT_A_NAME.search(name)]


def _bylines(tree: LexborHTMLParser, metadata: Metadata) -> Iterator[list[str]]:
    things = metadata.things
    names = {
        text_in(thing, "@id"): text_in(thing, "name")
        for thing in things
        if "@id" in thing and not is_a(thing, "Organization")
    }
    works = [thing for thing in things if not is_a(thing, "Comment", "Product", "ImageObject", "WebSite")]
    for work in sorted(works, key=is_article, reverse=True):
        yield [_name(author, names) for author in values_of(work.get("author"))]
    yield from map(metadata.all_of, _META_NAMES)
    for node in filter(is_the_pages_own, (tree.body.css(_MARKED) if tree.body else [])[:5]):
        parts = node.css(_NAME_IN_BYLINE)[:10] or [node]
        yield [part.attrs.get("content") or part.text(separator=" ") for part in parts]


def _name(author: object, names_by_id: dict[str, str]) -> str:
    """The name of a JSON-LD author, unless that is an organisation, which is mostly the site itself."""
    if not isinstance(author, dict):
        return author if isinstance(author, str) else ""
    return (
        "" if is_a(author, "Organization") else text_in(author, "name") or names_by_id.get(text_in(author, "@id"), "")
    )


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    tidy = (clean(" ".join(name.encode(errors="replace").decode().split())) for name in names)
    return tuple(dict.fromkeys(name for name in tidy if 1 < len(name) <= _LONGEST_NAME))[:MAX_AUTHORS]
