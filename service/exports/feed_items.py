"""Pages as other readers are given them: in the Atom feed, and through the Google Reader protocol."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from urllib.parse import urlencode

from ...common.addresses import parse
from ...common.records import Page
from ...store import page_queries
from ...store.picks import Pick
from ..context import Context
from ..images import Images
from ..profiles import Profile

_RATINGS = {"Love it": 5, "Like it": 4, "Not for me": 1}
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n")


@dataclass(frozen=True, slots=True)
class FeedItem:
    page: Page
    date: int
    """What it is sorted by."""
    arrived: int
    html: str

    @property
    def title(self) -> str:
        return self.page.title or self.page.url

    @property
    def url(self) -> str:
        return parse(self.page.url).href


class FeedItems:
    """Makes a profile's items. `home` is the web app's address, which their images and links lead to."""

    def __init__(self, context: Context, profile: Profile, home: str) -> None:
        self._context, self._profile, self._images = context, profile, Images(context)
        self.home = home.rstrip("/") + "/"

    def pages(self, ids: Iterable[int]) -> dict[int, Page]:
        """The pages with their articles, or with their text where they have none."""
        found = page_queries.by_id(self._context.db, ids, html=True)
        plain = [page.id for page in found.values() if not page.html]
        return found | page_queries.by_id(self._context.db, plain, text=True)

    def entry(self, page: Page) -> FeedItem:
        date, arrived = page.published or page.first_seen, page.first_seen
        return FeedItem(page, int(date.timestamp()), int(arrived.timestamp()), self._article(page))

    def pick(self, pick: Pick, page: Page) -> FeedItem:
        """The article between its rating links, below its source and the reason for the pick."""
        links = link_row(self.rating_links(page))
        note = escape(" · ".join(filter(None, [page.source_title or page.site, pick.reason])))
        html = f"<p><em>{note}</em></p>{links}<hr>{self._article(page)}<hr>{links}"
        return FeedItem(page, pick.date, pick.picked_at, html)

    def rating_links(self, page: Page) -> dict[str, str]:
        """By their labels. Each opens a page to confirm on, so a program that follows links rates nothing."""
        return {label: self.address("confirm", url=page.url, stars=stars) for label, stars in _RATINGS.items()}

    def address(self, path: str, **query: str | int) -> str:
        """An address in the web app that works only for this profile and its account."""
        whose = {"account": self._context.account, "profile": self._profile.name}
        return f"{self.home}{path}?{urlencode(whose | query)}"

    def _article(self, page: Page) -> str:
        """Many apps show neither enclosures nor comment links, so the text ends with both."""
        extras = {"Play": page.enclosure and page.enclosure.url, "Comments": page.comments_url}
        body = self._images.article(page, self.home) or _paragraphs(page)
        return body + link_row({label: url for label, url in extras.items() if url})


def link_row(links: dict[str, str]) -> str:
    anchors = " · ".join(f'<a href="{escape(url)}">{escape(label)}</a>' for label, url in links.items())
    return anchors and f"<p>{anchors}</p>"


def _paragraphs(page: Page) -> str:
    parts = [part.strip() for part in _PARAGRAPH_BREAK.split(page.text or "")]
    if parts[0] == page.title:
        del parts[0]
    return "".join(f"<p>{escape(part, quote=False)}</p>".replace("\n", "<br>") for part in parts if part)
