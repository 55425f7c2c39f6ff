"""What a host gives in place of its pages costs nothing that the library holds."""

import pytest
from changing_blog import NOTICES, Blog, notice, paragraph
from loopback import Reply, page, redirect, rss
from samples import store_pages

from likelier.common.records import OWNER
from likelier.crawler.schedule import DAY, HOUR


def opinions(library):
    return [(rating.page.url, rating.page.title, rating.stars) for rating in library.profile().ratings()]


def is_whole(found, blog):
    return {path: one.title for path, one in found.items()} == {post.path: post.title for post in blog.posts} and all(
        post.text in found[post.path].text for post in blog.posts
    )


@pytest.fixture
def wait(again, clock):
    def crawl_after(*gaps):
        for gap in gaps:
            clock(gap)
            found = again(everything=False)
        return found

    return crawl_after


@pytest.mark.parametrize(
    "fault",
    [
        redirect("/notice/long"),
        redirect("/notice/short", 302),
        notice("japanese"),
        notice("long"),
        lambda request: page("Oops", f"Nothing at {request.path} just now. Reference {id(request):x}. " * 8),
    ],
    ids=["farewell", "detour", "japanese", "long", "varying"],
)
def test_one_text_at_every_address_replaces_nothing_and_is_the_source_s_problem(site, library, follow, again, fault):
    blog = Blog(site, posts=6)
    follow()
    for post, stars in zip(blog.posts, (5, 4, 1), strict=False):
        library.profile().rate(site.url(post.path), stars)
    before = opinions(library)
    blog.faults = {post.path: fault for post in blog.posts}
    assert is_whole(again(), blog) and opinions(library) == before
    assert "notice" in library.sources.get(1).error
    blog.faults = {}
    assert is_whole(again(), blog) and library.sources.get(1).error is None and not library.sources.problems(1)


def test_a_wall_under_each_article_s_own_headline_replaces_nothing(site, follow, again):
    blog = Blog(site, posts=3)
    follow()
    blog.faults = {post.path: page(post.title, NOTICES["long"][1]) for post in blog.posts}
    assert is_whole(again(), blog)


def test_a_paywall_s_first_paragraph_does_not_replace_the_article(site, follow, again):
    [post] = (blog := Blog(site, posts=1)).posts
    post.paragraphs = 8
    follow()
    blog.faults = {post.path: page(post.title, paragraph(post.subject, 0))}
    assert is_whole(again(), blog)


def test_a_new_text_under_the_same_title_is_an_edit(site, library, follow, again):
    post = (blog := Blog(site, posts=3)).posts[0]
    follow()
    library.profile().rate(site.url(post.path), 5)
    blog.faults = {post.path: page(post.title, "We have thought again, and take it all back. " * 20)}
    assert "take it all back" in again()[post.path].text and opinions(library) == [(site.url(post.path), post.title, 5)]


@pytest.mark.parametrize(("rated", "title"), [(False, "This domain is for sale"), (True, "Thoughts on badger season")])
def test_lasting_unrelated_text_at_one_address_replaces_only_an_unrated_page(site, library, follow, wait, rated, title):
    post = (blog := Blog(site, posts=2)).posts[0]
    follow()
    if rated:
        library.profile().rate(site.url(post.path), 5)
    blog.faults = {post.path: notice("long")}
    assert is_whole(wait(8 * DAY, 2 * DAY, 2 * DAY), blog)
    assert wait(3 * DAY)[post.path].title == title


def test_a_single_page_whose_domain_is_parked_is_never_replaced(site, library, follow, wait):
    blog = Blog(site, posts=1)
    follow(blog.posts[0].path, depth=0)
    blog.faults = {"*": notice("long")}
    assert is_whole(wait(DAY, 40 * DAY, 40 * DAY), blog) and "notice" in library.sources.get(1).error


def test_a_host_that_answers_everything_with_one_post_does_not_cost_that_post(site, follow, again):
    blog = Blog(site, posts=6)
    follow()
    blog.faults = {post.path: blog.posts[-1].html() for post in blog.posts}
    assert is_whole(again(), blog)


@pytest.mark.parametrize("source", ["/", "/feed"])
@pytest.mark.parametrize("fault", [redirect("/notice/long", 302), notice("finnish")], ids=["detour", "in place"])
def test_a_notice_at_new_addresses_is_never_a_page(site, follow, wait, source, fault):
    blog = Blog(site, posts=5)
    blog.faults = {post.path: fault for post in blog.posts}
    assert all(found.text.startswith("A teaser") for found in follow(source).values())
    blog.faults = {}
    assert is_whole(wait(DAY), blog)


def test_a_notice_is_taken_back_from_entries_whose_titles_say_nothing(site, library, follow, wait):
    site.routes = {"/feed": rss(*({"link": f"/{n}", "title": f"Untitled {n}"} for n in range(5))), "*": notice()}
    assert [found.text for found in follow("/feed").values()] == [""] * 5


@pytest.mark.parametrize("path", ["/feed", "/updates"])
def test_a_feed_that_gives_a_notice_at_its_first_check(site, library, follow, wait, path):
    site.routes = {"*": notice()}
    assert follow(path) == {} and "notice" in library.sources.get(1).error
    site.routes = {path: rss({"link": "/a", "title": "A"}, title="The feed")}
    assert list(wait(DAY)) == ["/a"]
    source = library.sources.get(1)
    assert (source.kind, source.title, source.error) == ("feed", "The feed", None)


def test_a_page_that_proves_to_be_a_feed_was_a_notice(site, library, follow, wait):
    site.routes = {"/updates": notice()}
    follow("/updates")
    site.routes = {"/updates": rss({"link": "/a", "title": "A"})}
    assert list(wait(DAY)) == ["/a"]


def test_a_feed_that_lists_another_story_at_an_address_leaves_the_rating_with_the_first(site, library, follow, again):
    def publish(subject):
        title = f"The {subject} issue"
        site.routes = {"/feed": rss({"link": "/today", "title": title}), "/today": page(title, paragraph(subject, 0))}

    publish("badger")
    follow("/feed")
    library.profile().rate(site.url("/today"), 5)
    publish("cello")
    assert [found.title for found in again().values()] == ["The cello issue"]
    [(url, title, _)] = opinions(library)
    assert title == library.pages.get(url).title == "The badger issue"


@pytest.mark.parametrize(("count", "title"), [(1, "Sourdough recipe {}"), (4, "Sourdough recipe {}"), (5, "Link {}")])
def test_bookmarks_on_a_parked_domain_keep_their_titles_and_notes(library, public, clock, count, title):
    site = public("parked.example", {"*": notice("long")})
    saved = {"text": "Add caraway", "kind": "bookmark", "holder": OWNER}
    store_pages(library, [saved | {"url": site.url(f"/old/{n}"), "title": title.format(n)} for n in range(count)])
    for _ in range(2):
        library.sources.crawl()
        assert sorted(found.title for found in library.pages.search("caraway")) == [*map(title.format, range(count))]
        assert not library.pages.search("escrow")
        clock(10 * DAY)


@pytest.mark.parametrize("fault", [Reply(status=404), Reply(status=403), notice()], ids=["404", "403", "notice"])
def test_an_entry_that_failed_once_gets_its_text(site, follow, wait, fault):
    [post] = (blog := Blog(site, posts=1)).posts
    blog.faults = {post.path: fault}
    assert follow("/feed")[post.path].text.startswith("A teaser")
    blog.faults = {}
    assert is_whole(wait(2 * HOUR), blog)


def test_a_site_is_back_within_days_of_a_long_outage_and_is_not_pestered_during_it(site, follow, wait):
    blog = Blog(site, posts=20)
    follow()
    blog.faults = {post.path: Reply(status=404) for post in blog.posts}
    assert wait(8 * DAY, DAY, DAY, DAY, 3 * DAY, 11 * DAY, 43 * DAY) == {}
    site.hits.clear()
    wait(3 * DAY)
    assert sum("/post/" in path for path in site.paths) <= 5
    blog.faults = {}
    assert is_whole(wait(DAY), blog)


def test_a_few_equal_pages_among_many_others_are_copies(site, library, follow):
    site.routes = {f"/p/{n}": page(f"Chapter {n}", paragraph("cello", n)) for n in range(20)}
    site.routes |= {f"/p/{n}": page("Untranslated", paragraph("badger", 0)) for n in range(20, 25)}
    site.routes["/"] = page("Home", links=list(site.routes))
    assert len(follow(delay=0.001)) == 21 and not library.sources.get(1).error and not library.sources.problems(1)
