import pytest
from loopback import Reply, article, page, redirect, rss
from samples import sample_page

TEXT = sample_page("stars", 1, words=240)["text"]


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def rating_of(library, url):
    return library._context.db.value("SELECT stars FROM ratings WHERE page_id = ?", [library.pages.get(url).id])


def test_spellings_and_identical_copies_are_one_page(site, library, follow):
    spellings = ["/a", "/a/", "/a?utm_source=x", "/a#top", "/a/index.html", "/copy", "/a?view=plain"]
    site.routes = {"/": page("Home", links=spellings), "*": article("stars", 1), "/sitemap.xml": Reply(status=404)}
    assert len(follow()) == 1
    assert len({library.pages.get(site.url(path)).id for path in spellings}) == 1


def test_a_changed_page_is_updated_and_keeps_its_rating(site, library, follow, again):
    site.routes = {"/": page("Home", links=["/a"]), "/a": article("stars", 1)}
    follow()
    library.profile().rate(site.url("/a"), 5)
    site.routes["/a"] = page("A better headline", f"{TEXT}\n\nA correction.")
    assert (edited := again()["/a"]).title == "A better headline" and edited.text.endswith("A correction.")
    assert rating_of(library, site.url("/a")) == 5


@pytest.mark.parametrize(
    ("old_reply", "shown"), [(Reply(status=404), "/new"), (redirect("/new"), "/new"), (page("Old", TEXT), "/old")]
)
def test_an_address_that_changes_with_the_headline(site, library, follow, again, old_reply, shown):
    site.routes = {"/feed": rss({"link": "/old", "guid": "7", "title": "Old"}), "/old": page("Old", TEXT)}
    follow("/feed")
    library.profile().rate(site.url("/old"), 4)
    site.routes = {
        "/feed": rss({"link": "/new", "guid": "7", "title": "New"}),
        "/new": page("New", TEXT),
        "/old": old_reply,
    }
    assert {path: found.title for path, found in again().items()} == {shown: "New"}
    assert rating_of(library, site.url("/new")) == rating_of(library, site.url("/old")) == 4


def test_a_guid_that_changes_with_the_headline(site, follow, again):
    site.routes = {"/feed": rss({"link": "/a", "guid": "old", "title": "Old"}), "/a": page("Old", TEXT)}
    first = follow("/feed")["/a"]
    site.routes["/feed"] = rss({"link": "/a", "guid": "new", "title": "New"})
    assert [(found.id, found.title) for found in again().values()] == [(first.id, "New")]


@pytest.mark.parametrize(("status", "shown"), [(301, "/new"), (302, "/old")])
def test_only_a_permanent_redirect_changes_the_address(site, library, follow, again, status, shown):
    site.routes = {"/": page("Home", links=["/old"]), "/old": article("stars", 1), "/new": article("stars", 1)}
    follow()
    library.profile().rate(site.url("/old"), 5)
    site.routes["/old"] = redirect("/new", status)
    assert list(again()) == [shown]
    assert rating_of(library, site.url("/new")) == 5


def test_a_temporary_detour_does_not_replace_a_page(site, follow, again):
    site.routes = {"/": page("Home", links=["/a", "/b"]), "/a": article("stars", 1), "/b": article("code", 1)}
    before = follow()
    site.routes |= {"/a": redirect("/soon", 302), "/b": redirect("/soon", 302), "/soon": article("garden", 1)}
    assert again() == before


@pytest.mark.parametrize("order", [("/a", "/a/amp"), ("/a/amp", "/a")])
def test_an_amp_copy_joins_its_original_whichever_comes_first(site, library, follow, again, order):
    site.routes = {"/a": page("Title", TEXT), "/a/amp": page("Title, in short", TEXT[:900], head=canonical("/a"))}
    follow(order[0], depth=0)
    library.profile().rate(site.url(order[0]), 5)
    assert list(follow(order[1], depth=0)) == ["/a"]
    site.routes["/a/amp"] += "<!-- changed -->"
    assert TEXT in again()["/a"].text
    assert rating_of(library, site.url("/a")) == 5


@pytest.mark.parametrize("named", ["/", "/0"])
def test_a_canonical_that_every_page_names_is_not_believed(site, follow, named):
    site.routes = {f"/{n}": article("stars", n, head=canonical(named)) for n in range(4)}
    site.routes["/"] = article("code", 0, links=list(site.routes))
    assert len(follow()) == 5


def test_an_unknown_wall_does_not_replace_a_page(site, follow, again):
    site.routes = {"/a": article("stars", 1)}
    before = follow("/a")
    site.routes["/a"] = page("Hetkinen", "Tarkistamme selaintasi ennen kuin voit jatkaa sivustolle.")
    assert again() == before


def test_copies_that_part_become_two_pages(site, follow, again):
    site.routes = {"/a": article("stars", 1, links=["/b"]), "/b": article("stars", 1)}
    assert list(follow("/a")) == ["/a"]
    site.routes["/b"] = article("code", 1)
    assert {path: found.title for path, found in again().items()} == {
        "/a": sample_page("stars", 1)["title"],
        "/b": sample_page("code", 1)["title"],
    }


@pytest.mark.parametrize(
    "reply", [Reply(status=410), redirect("/"), article("stars", 1, head='<meta name="robots" content="noindex">')]
)
def test_a_page_that_goes_is_no_longer_recommended_but_keeps_its_rating(site, library, follow, again, reply):
    site.routes = {"/": page("Home", links=["/a"]), "/a": article("stars", 1)}
    follow()
    library.profile().rate(site.url("/a"), 5)
    site.routes["/a"] = reply
    assert again() == {}
    assert rating_of(library, site.url("/a")) == 5
    site.routes["/a"] = article("stars", 1)
    assert list(again()) == ["/a"]
