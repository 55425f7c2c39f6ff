"""A blog on loopback that a test can publish to, edit, reorganise and break."""

import itertools
import random
from dataclasses import dataclass, field
from datetime import UTC, datetime

from loopback import Reply, page, redirect, rss

_SUBJECTS = """badger cello dahlia estuary falcon granite harbour indigo juniper kestrel lantern meadow nutmeg orchard
    pebble quince ravine saffron thistle umber violet walnut yarrow zephyr anvil bramble cobalt dune ember fjord"""
_QUALITIES = "quiet early round broken golden narrow distant gentle heavy plain sudden warm"
_OBJECTS = "river window letter garden engine market bridge candle valley ladder basket mirror"
SUBJECTS, _WORDS, _THINGS = (words.split() for words in (_SUBJECTS, _QUALITIES, _OBJECTS))

NOTICES = {
    "short": ("Back soon", "We are doing some planned maintenance on our servers, and will return shortly."),
    "finnish": ("Hetkinen", "Sivusto on huoltokatkolla. Pahoittelemme häiriötä ja palaamme pian takaisin. " * 4),
    "japanese": (
        "メンテナンス中",
        "ただいまシステムの点検を行っております。ご不便をおかけして申し訳ございません。" * 3,
    ),
    "long": (
        "This domain is for sale",
        "\n\n".join(f"Offer {n}: buy this premium name today, with escrow and a free transfer." for n in range(60)),
    ),
}


def notice(name="short", **options):
    return page(*NOTICES[name], **options)


def paragraph(subject, number):
    rng = random.Random(f"{subject} {number}")
    sentence = "The {} {} of the {} was a {} {} beside a {} {}."
    pools = _WORDS, _THINGS, [subject], _WORDS, _THINGS, _WORDS, _THINGS
    return " ".join(sentence.format(*map(rng.choice, pools)) for _ in range(4))


@dataclass
class Post:
    subject: str
    path: str
    title: str
    paragraphs: int = 3
    revision: int = 0
    former_paths: dict = field(default_factory=dict)
    """What each answers with: a status that redirects, or 404."""

    @property
    def text(self):
        return "\n\n".join(paragraph(self.subject, number) for number in range(self.paragraphs))

    @property
    def updated(self):
        return datetime.fromtimestamp(1_600_000_000 + 60 * self.revision, UTC).isoformat()

    def html(self, **options):
        return page(self.title, self.text, **options)


class Blog:
    """Serves `/`, `/feed`, `/sitemap.xml` and the posts. A reply in `faults` overrides a path, or under "*" all."""

    def __init__(self, site, posts=0):
        self.site, self.posts, self.faults = site, [], {}
        self._numbers = itertools.count()
        site.routes = {"*": self._answer, "/robots.txt": Reply(status=404)}
        for _ in range(posts):
            self.publish()

    def publish(self):
        subject = SUBJECTS[len(self.posts)]
        self.posts.append(Post(subject, f"/post/{next(self._numbers)}", f"Thoughts on {subject} season"))
        return self.posts[-1]

    def edit(self, post):
        post.paragraphs, post.revision = post.paragraphs + 1, post.revision + 1

    def move(self, post, status=301):
        post.former_paths[post.path] = status
        post.path = f"/moved/{next(self._numbers)}"

    def _answer(self, request):
        path = request.path.partition("?")[0]
        if path.startswith("/notice/"):
            return notice(path.rpartition("/")[2])
        if fault := self.faults.get(path) or self.faults.get("*"):
            return fault(request) if callable(fault) else fault
        for post in self.posts:
            if path == post.path:
                return post.html()
            if post.former_paths.get(path, 404) != 404:
                return redirect(post.path, post.former_paths[path])
        lists = {"/": self._home, "/feed": self._feed, "/sitemap.xml": self._sitemap}
        return lists[path]() if path in lists else Reply(status=404)

    def _home(self):
        return page("The blog", links=[post.path for post in self.posts])

    def _feed(self):
        items = (
            {"link": post.path, "guid": post.subject, "title": post.title, "updated": post.updated}
            | {"description": f"A teaser about {post.subject}."}
            for post in self.posts
        )
        return rss(*items)

    def _sitemap(self):
        urls = (
            f"<url><loc>{self.site.url(post.path)}</loc><lastmod>{post.updated}</lastmod></url>" for post in self.posts
        )
        return (
            f'<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{"".join(urls)}</urlset>'
        )
