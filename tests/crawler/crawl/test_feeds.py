import gzip
import json
import re
from datetime import UTC, datetime

import pytest
from loopback import Reply, article, page, redirect, rss
from samples import sample_page
from shared_data import SHARED, needs_shared

from likelier.common.errors import TooLarge
from likelier.content.readers import Resource
from likelier.crawler.parse import feeds, sitemaps, xmltree
from likelier.crawler.parse.url_lists import read_url_list
from likelier.crawler.schedule import DAY

BASE = "https://feed.example/a/feed"
SUMMARY = "The feed's own words about the telescope."
WALLS = {
    "consent": "<title>Before you continue</title><p>We use cookies and data.<button>Accept all</button>",
    "empty": page("Only a title"),
    "challenge": page("Just a moment...", "Checking your browser. Enable JavaScript and cookies to continue."),
    "login": '<title>Sign in</title><form><p>Sign in to continue</p><input name=u><input type="password"></form>',
    "to login": redirect("/login?next=/a", 302),
    "forbidden": Reply("No", 403),
    "shell": '<title>App</title><div id="root"></div><script src="/app.js"></script>',
    "error": Reply("Oops", 500),
    "missing": Reply("Gone", 404),
    "loop": redirect("/a", 302),
    "to home": redirect("/"),
}


def entries(text):
    return read_url_list(Resource(text if isinstance(text, bytes) else text.encode(), BASE)).entries


def test_entries_get_their_full_text_on_any_public_host(site, public, follow):
    other = public("news.example", {"/story": article("stars", 1, links=["/more"])})
    site.routes = {"/feed": rss({"link": other.url("/story"), "title": "Headline", "description": SUMMARY})}
    [found] = follow("/feed").values()
    assert found.title == "Headline" and sample_page("stars", 1, words=240)["text"] in found.text
    assert other.paths == ["/robots.txt", "/story"]


def test_json_feed(site, library, follow):
    items = [{"id": 1, "url": "/a", "title": "A \ud800", "content_text": "One.\n\nTwo <b>."}, 7]
    site.routes = {"/feed": Reply(json.dumps({"title": "J", "items": items}), type="application/feed+json")}
    assert follow("/feed")["/a"].text == "One.\n\nTwo <b>."
    assert (library.sources.get(1).kind, library.sources.get(1).title) == ("feed", "J")


@pytest.mark.parametrize("wall", WALLS)
def test_the_feeds_text_stands_in_and_is_never_merged_by(site, follow, problems, wall):
    items = [{"link": f"/{name}", "title": name, "description": f"<p>{SUMMARY}</p>"} for name in "ab"]
    site.routes = {"/feed": rss(*items), "/a": WALLS[wall], "/b": WALLS[wall], "/": article("code", 1)}
    assert {path: found.text for path, found in follow("/feed").items()} == {"/a": SUMMARY, "/b": SUMMARY}
    assert ("blocked" in problems()["/a"]) == (wall in ("consent", "challenge", "login", "to login", "forbidden"))
    assert not any("login" in path for path in site.paths)


@pytest.mark.parametrize("wall", ["challenge", "error", "missing", "shell"])
def test_good_text_is_never_overwritten(site, follow, again, wall):
    site.routes = {"/feed": rss({"link": "/a", "description": SUMMARY}), "/a": article("stars", 1)}
    before = follow("/feed")["/a"].text
    site.routes = {"/feed": rss({"link": "/a", "description": SUMMARY + " Updated."}), "/a": WALLS[wall]}
    assert again()["/a"].text == before and site.paths.count("/a") >= 2


def test_an_article_that_failed_gets_its_full_text_later(site, follow, again, clock):
    site.routes = {"/feed": rss({"link": "/a", "title": "A", "description": SUMMARY}), "/a": Reply(status=500)}
    first = follow("/feed")["/a"]
    site.routes["/a"] = article("stars", 1)
    clock(600)
    later = again(everything=False)["/a"]
    assert (later.id, later.title) == (first.id, "A") and len(later.text) > 1000


def test_an_unchanged_feed_costs_one_request(site, follow, again):
    site.routes = {"/feed": rss({"link": "/a"}), "/a": article("stars", 1)}
    follow("/feed")
    site.hits.clear()
    again()
    assert site.paths == ["/feed"]


def test_an_article_in_two_feeds_is_fetched_once(site, library, again):
    site.routes = {"/1": rss({"link": "/a"}), "/2": rss({"link": "/a?utm_source=2"}), "*": article("stars", 1)}
    library.sources.add([site.url("/1"), site.url("/2")], delay=0, allow_private=True)
    assert len(again()) == 1 and sum(path.startswith("/a") for path in site.paths) == 1
    library.sources.remove(1)
    assert len(again()) == 1


def test_bad_references_lose_no_entry(site, follow):
    item = "<item><title>&#xD83D;&#xDE00; &#xD800; &#99999999; &#0;R&D&nbsp;1 < 2\x0b</title>"
    item += "<link>/a?x=1&copy=2</link></item>"
    site.routes = {
        "/feed": Reply(f"\n<?xml version='1.0'?><rss><channel>{item}<item><title>B</title><link>/b</link></item>")
    }
    found = follow("/feed")
    assert found["/a?x=1&copy=2"].title == "😀 \ufffd \ufffd \ufffdR&D 1 < 2" and "/b" in found


def test_relative_links_and_chained_bases_use_the_final_address(site, follow):
    atom = """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="a/"><entry xml:base="b/"><title>Vec&lt;T></title>
              <link rel="replies" href="no"/><link xml:base="c/" href="d"/></entry></feed>"""
    site.routes = {"/feed": redirect("/new/feed", 302), "/new/feed": Reply(atom)}
    assert follow("/feed")["/new/a/b/c/d"].title == "Vec<T>"


def test_items_that_share_a_guid_are_separate(site, follow, again):
    site.routes = {f"/{n}": article(topic, n) for n, topic in enumerate(["stars", "code", "garden", "baking"])}
    site.routes["/feed"] = rss({"link": "/0", "guid": "x"}, {"link": "/1", "guid": "x"})
    assert len(follow("/feed")) == 2
    for number in (2, 3):
        site.routes["/feed"] = rss({"link": f"/{number}", "guid": "x"})
        assert len(again()) == number + 1


def test_a_changelogs_items_are_separate(site, library, follow, again):
    items = [{"link": f"/log#v{n}", "title": f"Version {n}", "description": f"Change {n}."} for n in (3, 2, 1)]
    site.routes = {"/feed": rss(items[2]), "/log": article("code", 1)}
    follow("/feed")
    site.routes["/feed"] = rss(*items)
    assert {path: found.text for path, found in again().items()} == {f"/log#v{n}": f"Change {n}." for n in (1, 2, 3)}
    assert library.pages.get(site.url("/log#v2")).title == "Version 2"


@pytest.mark.parametrize(
    ("date", "hour"),
    [
        ("Mon, 01 Jul 2024 12:00:00 CEST", 10),
        ("Mon, 01 Jul 2024 12:00:00 GMT+7", 5),
        ("2024-07-01 12:00", 12),
        ("Thu, 01 Jul 2224 12:00:00 GMT", None),
        ("", None),
    ],
)
def test_dates(site, follow, date, hour):
    site.routes = {"/feed": rss({"link": "/a", "title": "A", "pubDate": date})}
    assert follow("/feed")["/a"].published == (hour and datetime(2024, 7, 1, hour, tzinfo=UTC))


@pytest.mark.parametrize(
    ("status", "target", "stored"),
    [(302, "/new", "/old"), (301, "/new", "/new"), (308, "/new", "/new"), (301, "/parked", "/old")],
)
def test_a_feed_moves_only_for_good_and_to_a_feed(site, library, follow, again, status, target, stored):
    site.routes = {"/old": rss({"link": "/a", "title": "A"}), "/parked": article("code", 1)}
    follow("/old")
    site.routes |= {"/new": site.routes["/old"], "/old": redirect(target, status)}
    assert list(again()) == ["/a"]
    [source] = library.sources.list()
    assert source.url == site.url(stored) and bool(source.error) == (target == "/parked")
    assert not library.sources.add(site.url("/old"))[0].new


def test_a_page_limit_takes_the_newest_entries_and_later_the_news(site, follow, again, clock):
    items = [{"link": f"/{day}", "title": str(day), "pubDate": f"2024-01-0{day}"} for day in range(1, 7)]
    site.routes = {"/feed": rss(*items[:5])}
    assert set(follow("/feed", max_pages=2)) == {"/4", "/5"}
    site.routes["/feed"] = rss(*items)
    clock(DAY)
    assert set(again(everything=False)) == {"/4", "/5", "/6"}


def test_entities_are_never_expanded():
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    doctype = f'<!DOCTYPE rss [<!ENTITY e0 "ha">{laughs}]>'
    [entry] = entries(f"{doctype}<rss><channel><item><title>&e12;</title></item></channel></rss>")
    assert entry.title == "&e12;"


@pytest.mark.parametrize(
    "content",
    ['<p a="<![CDATA[">&#xD800;]]></p>', "<b><![CDATA[<![CDATA[&#xD800;</b>", "<x:08>a</x:08>", "<p>&a.b;</p>"],
)
def test_garbled_content_loses_no_entry(content):
    [entry] = entries(f"<rss><channel><item><title>Kept</title><description>{content}</description></item></channel>")
    assert entry.title == "Kept" and entry.packed()


def test_limits():
    items = "<item><title>x</title></item>" * feeds.MAX_ENTRIES
    for text in (
        f"<rss><channel>{items}<item/></channel></rss>",
        json.dumps({"items": [{}] * (feeds.MAX_ENTRIES + 1)}),
        "http://a.example/\n" * (sitemaps.MAX_ADDRESSES + 1),
        "<rss>" + "<a>" * 300,
        "<rss>" + "<" * xmltree.MAX_TAGS,
    ):
        with pytest.raises(TooLarge):
            entries(text)


@needs_shared
def test_real_feeds_yield_their_entries():
    for path in (SHARED / "feeds").iterdir():
        data = path.read_bytes()
        found = entries(data)
        listed = (
            len(json.loads(data)["items"]) if path.suffix == ".json" else len(re.findall(rb"<(item|entry)[\s>]", data))
        )
        assert len(found) == listed, path.name
        assert all(entry.url.startswith("http") and (entry.title or entry.html) for entry in found), path.name


@needs_shared
def test_real_sitemaps_yield_their_entries():
    for path in (SHARED / "sitemaps").iterdir():
        data = path.read_bytes()
        found = entries(data)
        plain = gzip.decompress(data) if path.suffix == ".gz" else data
        assert len(found) == (len(re.findall(rb"<(\w+:)?(url|sitemap|entry)>", plain)) or plain.count(b"http")), (
            path.name
        )
