"""What a page declares about itself: language, date, redirection and wishes for robots."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...common.dates import parse_date
from .structured_data import ld_scripts, top_level_things

_ROBOT_NAMES = ("robots", "likelier")
_DATE_NAMES = """
    article:published_time og:article:published_time og:published_time datepublished citation_publication_date
    citation_date citation_online_date dc.date.issued dcterms.issued dcterms.created parsely-pub-date sailthru.date
    pubdate publishdate publish_date publish-date publication_date published_time dc.date dcterms.date date
    """.split()  # noqa: SIM905
_LANGUAGE = re.compile(r"\s*([a-z]{2,3})(?![a-z])", re.I)
_REFRESH = re.compile(r"""\s*([\d.]*)\s*[;,\s]\s*(?:url\s*=\s*)?(["']?)(.*)""", re.I | re.S)
_MAX_REFRESH_SECONDS = 30  # a later refresh is a time-out or a slide show, and the page is there to be read
_JSON_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
_ADDRESS_DATE = re.compile(r"/((?:19|20)\d\d)[/-]?(0[1-9]|1[0-2])[/-]?([0-3]\d)(?!\d)")
_MARKED_DATE = "[itemprop=datePublished], time[pubdate], time.published, time.dt-published, abbr.published"
_OTHERS_DATE = re.compile(r"(?:^|\s)(?:comment|sidebar|related|recent)", re.I)


class Metadata:
    """The page's JSON-LD, and its meta tags by lower-case name. The first of a name counts, except for robots."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self.tags: dict[str, str] = {}
        self.robots: set[str] = set()
        self._all: list[tuple[str, str]] = []
        self._scripts = ld_scripts(tree)
        self.things = top_level_things(self._scripts)
        for meta in tree.tags("meta"):
            get = meta.attributes.get
            name = get("property") or get("name") or get("http-equiv") or get("itemprop")
            if name and (content := get("content")):
                name = name.strip().lower()
                if name in _ROBOT_NAMES:
                    self.robots.update(re.findall(r"[\w:-]+", ":".join(map(str.strip, content.lower().split(":")))))
                # A refresh for browsers without scripts leads to an apology, and not to the page.
                elif name != "refresh" or meta.parent is None or meta.parent.tag != "noscript":
                    self.tags.setdefault(name, content)
                    self._all.append((name, content))

    def all_of(self, name: str) -> list[str]:
        """Return the content of every meta tag with this name."""
        return [content for other, content in self._all if other == name] if name in self.tags else []

    def forbids(self, directive: str) -> bool:
        return directive in self.robots or "none" in self.robots

    def language(self) -> str | None:
        """Return the primary subtag of the declared language."""
        root = self._tree.root.attributes if self._tree.root else {}
        body = self._tree.body.attributes if self._tree.body else {}
        declared = (root.get("lang"), root.get("xml:lang"), body.get("lang"))
        for tag in (
            *declared,
            *map(self.tags.get, ("content-language", "og:locale", "citation_language", "dc.language")),
        ):
            if tag and (match := _LANGUAGE.match(tag)) and match[1].lower() not in ("und", "zxx", "mul"):
                return match[1].lower()
        return None

    def refresh(self) -> str | None:
        """Return the reference that a meta refresh soon leads to."""
        match = _REFRESH.match(" ".join(self.tags.get("refresh", "").split()))
        if not match or int(match[1].partition(".")[0][:9] or 0) > _MAX_REFRESH_SECONDS:
            return None
        return (match[3].partition(match[2])[0] if match[2] else match[3]).strip()

    def published(self, url: str) -> int | None:
        """Return the first readable date of publication, trying the surest places first."""
        return next((date for date in map(parse_date, filter(None, self._dates(url))) if date and date > 0), None)

    def _dates(self, url: str) -> Iterator[str | None]:
        yield self.tags.get(_DATE_NAMES[0])
        for script in self._scripts:
            if match := _JSON_DATE.search(script):
                yield match[1]
        yield from map(self.tags.get, _DATE_NAMES[1:])
        if marked := self._tree.css_first(_MARKED_DATE):
            yield next(filter(None, map(marked.attrs.get, ("datetime", "content", "title"))), None) or marked.text()
        if match := _ADDRESS_DATE.search(url):
            yield "-".join(match.groups())
        for time in self._tree.tags("time")[:10]:
            if is_the_pages_own(time):
                yield time.attrs.get("datetime") or time.text()


def is_the_pages_own(element: LexborNode) -> bool:
    """Say whether a date or byline is about the page itself, and not a comment or another page."""
    node: LexborNode | None = element
    while node is not None and node.tag not in ("article", "main", "body", "html"):
        if node.tag in ("nav", "aside") or _OTHERS_DATE.search(node.attrs.sget("class")):
            return False
        node = node.parent
    return True
