"""Libraries that format 5 crawled: its wrong joins and notices are mended, and its pages get their HTML."""

import importlib
from pathlib import Path

import pytest
from changing_blog import NOTICES, Blog
from loopback import Reply
from samples import store_pages

from likelier.common.records import OWNER
from likelier.crawler.record import source_refresh
from likelier.crawler.schedule import DAY
from likelier.store import pages


def upgrade(library):
    """Forget what format 5 did not keep, and run the crawler's steps of the upgrade from it."""
    step = importlib.import_module("likelier.store.migrations.0006_daily_reading.22_fetch_articles")
    db = library._context.db
    with db.write():
        db.execute("DELETE FROM articles")
        db.execute("DELETE FROM visits WHERE bookmark")
        db.execute("UPDATE visits SET fingerprint = NULL, vouched = 0, entry = NULL, task = 0")
    db.executescript(Path(step.__file__).with_name("21_recheck_old_crawls.sql").read_text())
    with db.write():
        step.run(db)


def overwrite(library, urls):
    title, text = NOTICES["long"]
    store_pages(library, [{"url": url, "title": title, "text": text} for url in urls])


def titles(found):
    return {path: one.title for path, one in found.items()}


@pytest.mark.parametrize("source", ["/", "/feed"])
def test_addresses_that_were_joined_to_a_notice_part_again(site, library, follow, again, source):
    blog = Blog(site, posts=5)
    first, *others = follow(source).values()
    overwrite(library, [first.url])
    db = library._context.db
    with db.write():
        for other in others:
            pages.merge(db, other.id, into=first.id)
        db.execute("UPDATE visits SET standing = NULL")
    upgrade(library)
    assert titles(again(everything=False)) == {post.path: post.title for post in blog.posts}


def test_pages_that_a_notice_overwrote_get_their_stories_back_under_their_ratings(site, library, follow, again):
    blog = Blog(site, posts=3)
    urls = [found.url for found in follow().values()]
    library.profile().rate(site.url("/post/1"), 5)
    overwrite(library, urls)
    upgrade(library)
    assert not list(library.pages.table())
    assert titles(again(everything=False)) == {post.path: post.title for post in blog.posts}
    assert [rating.page.title for rating in library.profile().ratings()] == [blog.posts[1].title]


@pytest.mark.parametrize("source", ["/", "/feed"])
def test_pages_get_their_html_when_opened_or_a_few_at_a_time(site, library, follow, again, clock, monkeypatch, source):
    def with_html():
        return {path for path, found in before.items() if library.pages.get(found.id, html=True).html}

    monkeypatch.setattr(source_refresh, "IMPROVED", 2)
    blog = Blog(site, posts=5)
    before = follow(source)
    upgrade(library)
    blog.faults = {"/post/4": Reply(status=404)}
    assert library.pages.request_article(site.url("/post/0")) and not with_html()
    again(everything=False)
    assert with_html() == {"/post/0"} and not library.pages.request_article(site.url("/post/0"))
    clock(DAY)
    assert again(everything=False) == before and len(with_html()) in (2, 3)
    for _ in range(3):
        clock(DAY)
        assert again(everything=False) == before
    assert with_html() == set(before) - {"/post/4"}


def test_a_filled_bookmark_gets_its_html(library, public):
    [post] = Blog(site := public("news.example"), posts=1).posts
    store_pages(library, [{"url": site.url(post.path), "title": post.title, "text": post.text, "holder": OWNER}])
    upgrade(library)
    assert library.pages.request_article(site.url(post.path))
    library.sources.crawl()
    assert library.pages.get(site.url(post.path), html=True).html
