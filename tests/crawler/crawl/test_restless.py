"""Sources that look new on every fetch settle down."""

import itertools
import time
from email.utils import formatdate

import pytest
from changing_blog import SUBJECTS, paragraph
from loopback import Reply, page, rss

from likelier.crawler.schedule import DAY

POSTS = SUBJECTS[:4]
_numbers = itertools.count()


def token():
    return "".join(chr(97 + int(digit)) for digit in str(next(_numbers) + 10**6))


def serve_posts(site, routes):
    def post(request):
        subject = request.path.partition("?")[0][1:]
        return page(subject, paragraph(subject, 0)) if subject in POSTS else Reply(status=404)

    site.routes = routes | {"*": post}


def run_for(days, library, clock):
    """Crawl whenever the source is due."""
    end = time.time() + days * DAY
    while time.time() < end:
        clock(max(library.sources.get(1).next_crawl.timestamp() - time.time(), 0) + 1)
        library.sources.crawl()


@pytest.mark.parametrize(
    "varying",
    [
        lambda subject: {"link": f"/{subject}", "updated": formatdate(time.time())},
        lambda subject: {"link": f"/{subject}", "guid": token(), "updated": formatdate(time.time())},
        lambda subject: {"link": f"/{subject}?t={token()}"},
        lambda subject: {"link": f"/{subject}?t={token()}", "guid": token(), "pubDate": "2024-01-01"},
        lambda subject: {"link": f"/{subject}?t={token()}", "guid": subject, "pubDate": formatdate(time.time())},
        lambda subject: {"link": f"/lost/{subject}?t={token()}", "pubDate": formatdate(time.time())},
        lambda subject: {"guid": token(), "pubDate": formatdate(time.time())},
    ],
    ids=["dates", "guids", "tokens", "tokens and guids", "tokens and dates", "tokens of lost pages", "no links"],
)
def test_a_restless_feed_settles_down(site, library, follow, clock, varying):
    said = [{"title": subject, "description": f"A teaser about {subject}."} for subject in POSTS]
    serve_posts(site, {"/feed": lambda _: rss(*(item | varying(item["title"]) for item in said))})
    follow("/feed")
    run_for(2, library, clock)
    site.hits.clear()
    run_for(2, library, clock)
    assert sorted(found.title for found in library.pages.table()) == POSTS
    assert len(site.hits) <= 3 * (2 + 2 * len(POSTS))


def test_a_real_edit_in_a_restless_feed_still_arrives(site, library, follow, clock):
    item = {"link": "/badger", "title": "badger"}
    serve_posts(site, {"/feed": lambda _: rss(item | {"updated": formatdate(time.time())})})
    follow("/feed")
    run_for(3, library, clock)
    site.routes["/badger"] = page("badger", paragraph("badger", 0) + "\n\nA correction.")
    run_for(7, library, clock)
    assert library.pages.get(site.url("/badger"), text=True).text.endswith("A correction.")


@pytest.mark.parametrize("link", ["/{}", "/story?id={}"])
def test_links_made_up_for_each_request_are_not_followed_for_ever(site, library, follow, again, clock, link):
    real = ["/badger?t={}"]
    serve_posts(site, {"/": lambda _: page("Home", links=[one.format(token()) for one in [link, link, *real]])})
    posts = site.routes["*"]
    site.routes["*"] = lambda request: (
        posts(request) if request.path[1:].startswith((*POSTS, "sitemap")) else page(token(), paragraph(token(), 0))
    )
    follow()
    counts = []
    for _ in range(3):
        clock(DAY + 60)
        counts.append(len(again(everything=False)))
    assert counts == [5, 5, 5]
    real.append("/cello?t={}")
    clock(DAY + 60)
    assert len(again(everything=False)) == 6
