"""The secret feed and the public related endpoint, asked for by someone who is not logged in."""

import re
from html import unescape
from urllib.parse import parse_qs, urlsplit

import feedparser
import pytest
from import_samples import invoke_json, stream
from samples import sample_page, sample_pages, store_pages

from likelier.common import articles
from likelier.service.context import Context
from likelier.service.exports import daily_picks
from likelier.web.app import create_app

DAY = 86_400
LIKED = [sample_page("baking", number)["url"] for number in range(3)]


@pytest.fixture
def client(library):
    library.accounts.add("owner", "a long password")
    return create_app(library).test_client()


@pytest.fixture
def address(library):
    store_pages(library, sample_pages())
    for url in LIKED:
        library.profile().rate(url, 5)
    return f"/feed/{library.exports.make_feed_secret()}.atom"


def entries(client, address):
    response = client.get(address)
    feed = feedparser.parse(response.data, response_headers={"content-type": response.content_type})
    assert (response.status_code, feed.version, feed.bozo) == (200, "atom10", False)
    return feed.entries


def test_the_feed_is_the_list_with_reasons_and_links_to_confirm_on(library, client, address):
    expected = library.profile().recommend().items
    found = entries(client, address)
    assert [entry.link for entry in found] == [item.page.url for item in expected]
    assert sorted(found, key=lambda entry: entry.updated, reverse=True) == found
    content = unescape(found[0].content[0].value)
    assert expected[0].because.sentence() in content
    link = urlsplit(re.findall('href="(.*?)"', content)[0])
    assert (link.path, parse_qs(link.query)) == (
        "/confirm",
        {"account": ["1"], "profile": ["default"], "url": [found[0].link], "stars": ["5"]},
    )


def test_entries_hold_whole_articles_with_images_on_the_server(library, client, address):
    first, second = (item.page for item in library.profile().recommend(limit=2).items)
    html = '<h2>Proof</h2><p><img src="https://cdn.example/a.png"></p>'
    with (db := library._context.db).write():
        db.execute("INSERT OR REPLACE INTO articles VALUES (?, ?)", [first.id, articles.pack(html)])
    contents = [entry.content[0].value for entry in entries(client, address)]
    assert "<h2>Proof</h2>" in contents[0] and f'src="http://localhost/images/{first.id}/' in contents[0]
    assert library.pages.get(second.id, text=True).text.split("\n\n")[-1] in contents[1]


def test_entries_are_stable_and_no_page_comes_twice(library, client, address, monkeypatch):
    monkeypatch.setattr(daily_picks, "PICKS_A_DAY", 5)
    first = client.get(address)
    yesterday = entries(client, address)
    library.profile().rate(yesterday[0].link, 1)
    store_pages(library, [sample_page("baking", 99)])
    assert client.get(address, headers={"If-None-Match": first.headers["ETag"]}).status_code == 304

    start, links = library._context.now(), {}
    for day in range(1, 10):
        monkeypatch.setattr(Context, "now", lambda _, day=day: start + day * DAY)
        found = entries(client, address)
        assert day > 1 or found[5:] == yesterday
        links |= {entry.id: entry.link for entry in found}
    assert len(found) == 5 * daily_picks.DAYS_IN_FEED
    assert len(set(links.values())) == len(links) == 50


def test_a_page_s_words_stay_text(library, client, address):
    title = "Bread <script>x</script> & \x0b ]]> flour"
    store_pages(library, [sample_page("baking", 0, url="https://a.example/a b?q=<&>", title=title)])
    store_pages(library, [{"url": "https://b.example/", "title": "Rye", "text": "<img src=x> bread flour dough yeast"}])
    library.profile().configure(preference='FO(site = "b.example")')
    assert b"<script" not in (data := client.get(address).data)
    assert b"&lt;img" not in data
    assert b"&amp;lt;img" in data
    assert entries(client, address)


def test_a_profile_that_is_not_ready_has_an_empty_feed_until_it_is(library, client, address):
    library.profile().unrate(LIKED[0])
    assert entries(client, address) == list(library.pages.table(predetermined=True)) == []
    library.profile().rate(LIKED[0], 4)
    assert entries(client, address)


def test_a_failure_is_logged_without_the_secret(library, client, address, monkeypatch, caplog):
    monkeypatch.setattr(daily_picks, "recent_picks", None)
    assert client.get(address).status_code == 500
    assert "Traceback" in caplog.text and library.exports.feed_secret() not in caplog.text


def test_the_address_can_be_changed_and_revoked(library, client, address):
    assert invoke_json(library, "feed")["url"].endswith(address)
    new = urlsplit(invoke_json(library, "feed", "--new")["url"]).path
    assert (client.get(address).status_code, client.get(new).status_code) == (404, 200)
    assert invoke_json(library, "feed", "--revoke") == {"url": None}
    assert client.get(new).status_code == 404


def test_related_pages_are_public_only_within_a_source_that_opted_in(library, client):
    mine, theirs = (added.source.id for added in library.sources.add(["https://mine.example/", "https://o.example/"]))
    own = [sample_page("baking", n, site="mine.example", source_id=mine) for n in range(4)]
    others = [sample_page("baking", n, site="o.example", source_id=theirs) for n in range(4, 9)]
    store_pages(library, own + others)
    library.imports.add(stream("https://mine.example/draft Bread flour dough"))
    library.profile().rate(own[1]["url"], 1)

    def ask(url, **more):
        response = client.get(
            "/public/related", query_string={"url": url} | more, headers={"Origin": "https://x.example"}
        )
        assert response.headers["Access-Control-Allow-Origin"] == "*"
        return response.status_code, response.json

    unknown = ask("https://mine.example/absent")
    assert unknown[0] == 404
    assert ask(own[0]["url"]) == unknown
    library.exports.set_public(mine)
    assert {item["url"] for item in ask(own[0]["url"])[1]["items"]} == {page["url"] for page in own[1:]}
    assert ask(others[0]["url"]) == ask("https://mine.example/draft") == unknown
    assert ask(own[0]["url"], limit=51)[0] == ask("nonsense")[0] == 400
    library.exports.set_public(mine, False)
    assert ask(own[0]["url"]) == unknown
