import gzip
import itertools

import pytest
from loopback import Reply, article, page, redirect, rss
from samples import sample_page

from likelier.crawler.schedule import DAY


def chain(count, folder=""):
    return {f"{folder}/{n}.html": article("stars", n, links=[f"{n + 1}.html"]) for n in range(count)}


def urlset(*urls, tag="urlset", item="url"):
    body = "".join(f"<{item}><loc>{url}</loc></{item}>" for url in urls)
    return f'<?xml version="1.0"?><{tag} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{body}</{tag}>'


def test_links_are_followed_within_the_host_and_folder(site, serve, follow):
    other = serve({"/blog/x": article("code", 9)})
    site.routes = {
        "/blog/": article("stars", 0, links=["a", "/shop/b", other.url("/blog/x"), "away"]),
        "/blog/a": article("stars", 1, links=["/blog/"]),
        "/blog/away": redirect("/shop/b"),
        "/shop/b": article("stars", 2),
    }
    found = follow("/blog/")
    assert set(found) == {"/blog/", "/blog/a"}
    assert found["/blog/a"].title == sample_page("stars", 1)["title"] and found["/blog/a"].keywords
    assert "/shop/b" not in site.paths and not other.hits
    assert len(site.paths) == len(set(site.paths))
    assert site.hits[0].headers["User-Agent"].startswith("Likelier/")


def test_a_folder_may_be_named_without_its_slash(site, follow):
    site.routes = {"/blog": article("stars", 0, links=["/blog/a", "/shop"]), "*": article("stars", 1)}
    assert set(follow("/blog")) == {"/blog", "/blog/a"}


@pytest.mark.parametrize(
    ("links", "found"), [(["/news/a", "/news/b"], {"/news/a", "/news/b"}), (["a", "/news/b"], {"/home/a"})]
)
def test_a_redirect_into_a_subfolder_narrows_a_site_only_if_its_links_stay_there(site, follow, links, found):
    site.routes = {path: article("stars", n) for n, path in enumerate(["/news/a", "/news/b", "/home/a"])}
    site.routes |= {"/": redirect("/home/start.html", 302), "/home/start.html": article("code", 0, links=links)}
    assert set(follow()) == {"/"} | found


def test_reply_and_share_buttons_are_not_followed(site, follow):
    site.routes = {"/post": article("stars", 0, links=["?replytocom=5#respond", "?share=email", "?p=2"])}
    follow("/post")
    assert [path for path in site.paths if "?" in path] == ["/post?p=2"]


def test_an_empty_answer_is_called_so(site, library, follow):
    site.routes = {"/feed": ""}
    follow("/feed")
    assert "empty" in library.sources.get(1).error


@pytest.mark.parametrize(("options", "count"), [({"depth": 0}, 1), ({"depth": 2}, 3), ({"max_pages": 4}, 4), ({}, 11)])
def test_limits(site, follow, again, options, count):
    site.routes = chain(14)
    assert len(follow("/0.html", **options)) == count
    assert len(again()) == count


def test_raising_a_limit_goes_further(site, library, follow):
    site.routes = chain(8)
    library.sources.add(site.url("/0.html"), max_pages=2, delay=0, allow_private=True)
    assert library.sources.crawl().limited == [site.url("/0.html")]
    assert len(follow("/0.html", max_pages=5)) == 5


def test_the_page_limit_is_exact_when_many_are_fetched_at_once(site, follow):
    site.routes = {f"/{n}": article("code", n) for n in range(120)}
    site.routes["/"] = article("stars", 0, links=list(site.routes))
    assert len(follow(max_pages=50)) == 50
    assert len(site.paths) == 50 + len(["/robots.txt", "/sitemap.xml"])


def test_real_pages_come_before_calendars_paging_and_session_ids(site, follow):
    numbers = itertools.count(1)

    def endless(_):
        n = next(numbers)
        return article("code", n, links=[f"/calendar/{n}", f"/?page={n}", f"/cal?month={n}&sid={n:032x}"])

    site.routes = chain(6) | {"*": endless, "/sitemap.xml": Reply(status=404)}
    site.routes["/"] = article("garden", 0, links=["/calendar/2024/01", "/?page=2", "/0.html"])
    found = follow(max_pages=25)
    assert set(chain(6)) <= set(found) and len(found) == 25


def test_a_short_cut_that_is_found_late_brings_deeper_pages_within_the_limit(site, follow):
    site.routes = chain(9) | {"/tags/x": article("code", 1, links=["/3.html"])}
    site.routes["/"] = article("garden", 0, links=["/0.html", "/tags/x"])
    assert set(follow(depth=5)) >= set(chain(7)) and "/7.html" not in site.paths


def test_listings_are_followed_but_not_recommended(site, library, follow):
    posts = {f"/post-{n}": article("baking", n) for n in range(15)}
    items = "".join(f'<li><a href="{path}">A fine post about bread, at {path}</a></li>' for path in posts)
    site.routes = posts | {
        "/": page("Home", links=["/tags/bread/"]),
        "/tags/bread/": f"<title>Tag: bread</title><main><h1>Tag: bread</h1><ul>{items}</ul></main>",
    }
    assert set(follow()) == set(posts)
    assert library.pages.get(site.url("/tags/bread/")).title


def test_base_href(site, follow):
    site.routes = {"/": article("stars", 0, links=["a"], head='<base href="/deep/">'), "/deep/a": article("stars", 1)}
    assert "/deep/a" in follow()


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gb2312", "今天的天气非常好，我们去公园散步。"),
        ("shift_jis", "今日はとても良い天気です。"),
        ("windows-1252", "Café “crème” à 3 €."),
    ],
)
def test_an_encoding_named_only_inside_the_file(site, follow, encoding, words):
    html = page(words, " ".join([words] * 30), head=f'<meta charset="{encoding}">')
    feed = f'<?xml version="1.0" encoding="{encoding}"?><rss><channel><item><title>{words}</title>'
    feed += "<link>/lost</link></item><item><link>/a</link></item></channel></rss>"
    site.routes = {
        "/feed": Reply(feed.encode(encoding), type="text/xml"),
        "/a": Reply(html.encode(encoding), type="text/html"),
    }
    found = follow("/feed")
    assert found["/lost"].title == words and words in found["/a"].text


def test_what_is_not_text_is_recorded_and_never_indexed(site, follow, problems):
    site.routes = {
        "/paper": Reply(b"%PDF-1.7 stars", type="application/pdf"),
        "/mislabelled": Reply(b"%PDF-1.7 stars and planets"),
        "/noise": Reply(bytes(range(256)) * 9),
        "/packed": Reply(b"not gzip at all", headers={"Content-Encoding": "gzip"}),
        "/brotli": Reply(b"\x1b\x03 text", headers={"Content-Encoding": "br"}),
        "/unlabelled": Reply(gzip.compress(article("code", 1).encode())),
        "/photo.JPG": Reply(b"", type="image/jpeg"),
    }
    bad = list(site.routes)
    site.routes["/"] = article("stars", 0, links=bad)
    assert set(follow()) == {"/"}
    assert set(problems()) == set(bad) and "damaged" in problems()["/paper"]
    assert "/photo.JPG" not in site.paths


def test_sitemap_index_with_twice_gzipped_and_text_sitemaps(site, library, follow):
    packed = gzip.compress(gzip.compress(urlset(site.url("/0.html"), site.url("/1.html")).encode()))
    site.routes = chain(5) | {
        "/index.xml": Reply(
            urlset("/a.xml.gz", "/b.txt", "/index.xml", tag="sitemapindex", item="sitemap"), type="text/xml"
        ),
        "/a.xml.gz": Reply(packed, type="application/x-gzip", headers={"Content-Encoding": "gzip"}),
        "/b.txt": Reply(f"\ufeff{site.url('/2.html')}\r\n\r\n", type="text/plain"),
    }
    assert set(follow("/index.xml")) == {"/0.html", "/1.html", "/2.html"}
    assert library.sources.get(1).kind == "sitemap"


def test_a_sites_feed_and_sitemap_are_discovered(site, follow):
    declared = '<link rel="alternate" type="application/rss+xml" href="{}">'
    site.routes = {
        "/robots.txt": Reply(f"Sitemap: {site.url('/map')}", type="text/plain"),
        "/blog/": article("stars", 0, links=["new"], head=declared.format("/comments/feed") + declared.format("/rss")),
        "/rss": rss({"link": "/news/1"}, {"link": "/blog/new"}),
        "/map": urlset(site.url("/blog/unlinked"), site.url("/shop/out-of-scope")),
        "/blog/new": article("stars", 1, links=["deeper"]),
        "*": lambda request: article("code", len(request.path)),
    }
    assert set(follow("/blog/")) == {"/blog/", "/news/1", "/blog/new", "/blog/deeper", "/blog/unlinked"}
    assert len(site.paths) == len(set(site.paths))


def test_a_site_with_no_feed_is_watched_for_new_links(site, follow, again, clock):
    site.routes = {"/": page("Home", links=["/a"]), "/a": article("stars", 1), "/b": article("stars", 2)}
    follow()
    site.routes["/"] = page("Home", links=["/b", "/a"])
    assert "/b" not in again(everything=False)
    site.hits.clear()
    clock(DAY / 2)
    assert "/b" in again(everything=False)
    assert site.paths == ["/", "/b"]


def test_unchanged_pages_are_asked_for_conditionally(site, library, follow):
    site.routes = {
        "/": Reply(article("stars", 0), headers={"ETag": '"1"', "Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"})
    }
    follow(depth=0)
    summary = library.sources.crawl(everything=True)
    assert (summary.added, summary.changed, summary.errors) == (0, 0, {})
    assert site.hits[-1].headers["If-None-Match"] == '"1"' and "2024" in site.hits[-1].headers["If-Modified-Since"]


def test_predetermined_names_one_page_or_the_entries_of_a_feed(site, library, follow):
    def named():
        return {page.url.removeprefix(site.origin) for page in library.pages.table(predetermined=True)}

    site.routes = chain(4) | {"/feed": rss({"link": "/3.html"})}
    follow("/0.html")
    follow("/1.html", predetermined=True)
    assert named() == {"/1.html"}
    assert set(follow("/feed", predetermined=True)) == {"/0.html", "/2.html"}
    assert named() == {"/1.html", "/3.html"}
    library.sources.configure(site.url("/feed"))
    assert named() == {"/1.html"}


def test_predetermined_names_what_a_list_page_lists(site, library, follow):
    site.routes = chain(4) | {"/": page("Starters", links=["/0.html", "/2.html"])}
    assert follow(predetermined=True) == {}
    assert len(list(library.pages.table(predetermined=True))) == 2
