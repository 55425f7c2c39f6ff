"""Where a crawl meets imports, accounts and the predetermined-URL table."""

import io

import pytest
from import_samples import import_pages, ratings_of, stream
from loopback import article, page, rss
from samples import sample_page


def named(library):
    return [found.url for found in library.pages.table(predetermined=True)]


def test_a_bookmarked_copy_that_parts_does_not_swallow_its_original(site, library, follow, again):
    library.imports.add(stream(site.url("/b")))
    library.profile().unrate(site.url("/b"))
    site.routes = {"/a": article("stars", 1, links=["/b"]), "/b": article("stars", 1)}
    follow("/a")
    library.profile().rate(site.url("/a"), 5)
    site.routes["/b"] = article("code", 1)
    assert sorted(again()) == ["/a", "/b"]
    assert ratings_of(library) == [(site.url("/a"), 5, False)]


def test_a_feed_takes_on_an_entry_that_no_source_had(site, library, follow):
    report = import_pages(library, [sample_page("stars", 1, url=site.url("/a"))])
    site.routes = {"/feed": rss({"link": "/a", "title": "A"})}
    follow("/feed")
    assert library.sources.get(1).pages == 1
    assert library.imports.undo(report.id).pages == 0


def test_removing_a_source_returns_the_pages_that_it_named(site, library, follow):
    site.routes = {"/": page("Home", links=["/a"]), "/a": article("stars", 1)}
    follow()
    follow("/a", predetermined=True)
    assert named(library) == [site.url("/a")]
    library.sources.remove(site.url("/a"))
    assert [found.url for found in library.pages.table()] == [site.url("/a")]


def test_a_stored_page_can_be_named_and_unnamed_before_any_crawl(library):
    import_pages(library, [record := sample_page("stars", 1)])
    library.sources.add(record["url"], predetermined=True)
    assert named(library) == [record["url"]]
    library.sources.configure(record["url"], predetermined=False)
    assert named(library) == []


@pytest.mark.parametrize("path", ["/feeds/s3cret.xml", "/feed?u=s3cret"])
def test_a_member_never_sees_the_secret_in_a_feed_s_address(site, library, follow, path):
    items = {"title": "No link", "description": "A letter."}, {"link": "#2", "title": "Two", "description": "More."}
    site.routes = {path: rss(*items)}
    assert len(follow(path)) == 2
    library.accounts.add("owner", "a long password")
    member = library.as_account(library.accounts.add("guest", "another password").id)
    assert "s3cret" not in repr([member.sources.list(), member.sources.problems(1), list(member.pages.table())])


def test_a_page_behind_a_token_is_rated_by_its_shown_address_and_exported_without_it(site, library, follow):
    library.accounts.add("owner", "a long password")
    member = library.as_account(library.accounts.add("guest", "another password").id)
    site.routes = {"/a?token=s3cret": article("stars", 1)}
    [shown] = follow("/a?token=s3cret", depth=0).values()
    library.sources.share(1)
    member.profile().rate(shown.url, 5)
    member.exports.everything(out := io.BytesIO())
    assert b'"rating":5' in out.getvalue() and b"s3cret" not in out.getvalue()
