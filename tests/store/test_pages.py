import sqlite3
import time
from contextlib import closing

import pytest
from samples import sample_page, store_pages, url_of

from likelier.common.addresses import as_typed, key_of
from likelier.common.records import OWNER
from likelier.service import BadInput, NotFound, TooLarge
from likelier.store import pages


@pytest.mark.parametrize(
    "other",
    [
        "http://example.org/post?a=1&b=2",
        "https://WWW.Example.org:443/post/?b=2&a=1#comments",
        "https://example.org/post/index.html?a=1&utm_source=feed&b=2&fbclid=x",
    ],
)
def test_one_page_has_one_key(other):
    assert key_of(other) == key_of("https://example.org/post?a=1&b=2")


def test_different_pages_have_different_keys():
    paths = ["/post", "/Post", "/post?p=2", "/post#!/2", "/post/2", ":8080/post", "/myindex.html", "/my"]
    assert len({key_of(f"https://example.org{path}") for path in paths}) == len(paths)


@pytest.mark.parametrize("text", ["", "hello", "two words.org", "ftp://example.org", "javascript:alert(1)", "http://"])
def test_what_is_not_an_address_is_refused(text):
    with pytest.raises(BadInput, match="not a web address"):
        as_typed(text)


def test_a_bare_host_means_https():
    assert as_typed(" example.org/blog ") == "https://example.org/blog"


def test_a_changed_page_keeps_its_address_and_rating(stocked):
    url = url_of("baking", 0)
    stocked.profile().rate(url, 4)
    [stored] = store_pages(stocked, [{"url": f"{url}?utm_medium=x", "title": "Quinces", "text": "Quince jelly."}])
    assert stored.status == "changed"
    [rating] = stocked.profile().ratings()
    assert (rating.page.url, rating.page.title, rating.stars) == (url, "Quinces", 4)
    assert [page.url for page in stocked.pages.search("quince")] == [url]
    assert url not in [page.url for page in stocked.pages.search("dough", limit=100)]


def test_a_batch_may_repeat_a_page(library):
    one, other = sample_page("code", 1), sample_page("code", 2)
    stored = store_pages(library, [one, other, one, sample_page("code", 3)])
    assert stored == [(1, "added"), (2, "added"), (1, "same"), (3, "added")]


def test_no_date_is_later_than_now(library):
    store_pages(library, [sample_page("code", 1, published=int(time.time()) + 86_400)])
    assert library.pages.get(url_of("code", 1)).published is None


def test_a_public_page_absorbs_a_bookmark_and_its_rating(library):
    page = sample_page("code", 1)
    store_pages(library, [page | {"text": "", "kind": "bookmark", "holder": OWNER}])
    library.profile().rate(page["url"], 5)
    library.profile().mark(page["url"], "saved")
    assert list(library.pages.table()) == []
    for _ in range(2):
        store_pages(library, [page])
    [public] = library.pages.table()
    assert [(rating.page.id, rating.stars) for rating in library.profile().ratings()] == [(public.id, 5)]
    assert library.profile().marked("saved") == [public]


def test_merging_keeps_the_later_rating_and_every_mark(stocked):
    store_pages(stocked, [sample_page("code", 0, url="https://moved.example/a")])
    old, new = stocked.pages.get(url_of("code", 0)), stocked.pages.get("https://moved.example/a")
    profile = stocked.profile()
    profile.rate(new.id, 2)
    profile.rate(old.id, 5)
    for page, mark in ((old, "saved"), (new, "saved"), (old, "hidden"), (old, "read")):
        profile.mark(page.id, mark)
    db = stocked._context.db
    with db.write():
        assert pages.alias(db, new.id, key_of(old.url))
    assert stocked.pages.get(old.url).id == new.id
    assert [(rating.page.id, rating.stars) for rating in profile.ratings()] == [(new.id, 5)]
    assert profile.marked("saved") == profile.marked("hidden") == [new]
    assert db.column("SELECT page_id FROM reads") == [new.id]


def test_an_address_of_another_story_is_refused_as_an_alias(stocked):
    one, other = (stocked.pages.get(url_of("code", number)) for number in (0, 1))
    db = stocked._context.db
    with db.write():
        assert not pages.alias(db, one.id, key_of(other.url))
    assert stocked.pages.get(other.url) == other


def test_rated_saved_and_hidden_pages_are_never_removed(stocked):
    rated, saved, hidden = (stocked.pages.get(url_of("code", number)) for number in range(3))
    stocked.profile().rate(rated.id, 1)
    stocked.profile().mark(saved.id, "saved")
    stocked.profile().mark(hidden.id, "hidden")
    db = stocked._context.db
    with db.write():
        assert pages.remove(db, range(1, 61)) == 57
    assert list(stocked.pages.table()) == [rated, saved, hidden]
    assert {page.id for page in stocked.pages.search("the", limit=100)} == {rated.id, saved.id, hidden.id}


def test_the_two_tables_can_be_queried_by_name_and_share_no_page(stocked):
    stocked.pages.set_predetermined(url_of("stars", 3))
    with closing(sqlite3.connect(stocked.path)) as db:
        assert db.execute("SELECT url FROM predetermined_url_table").fetchall() == [(url_of("stars", 3),)]
        others = db.execute(
            "SELECT url, (SELECT count(*) FROM json_each(keywords)) FROM recommendation_table"
        ).fetchall()
    assert len(others) == 59
    assert url_of("stars", 3) not in dict(others)
    assert max(dict(others).values()) == 15


def test_search_finds_signs_phrases_and_unspaced_scripts(library):
    texts = {"cpp": "Templates in C++ aren't easy", "cs": "Generics in C# and it's fine", "c": "Pointers in C"}
    texts["ja"] = "パッケージ管理システムの使い方"
    store_pages(
        library, [{"url": f"https://a.example/{name}", "title": "", "text": text} for name, text in texts.items()]
    )

    def found(query):
        return [page.url.rpartition("/")[2] for page in library.pages.search(query)]

    assert (found("c++"), found("C#"), found("pointer c"), found("it's")) == (["cpp"], ["cs"], ["c"], ["cs"])
    assert (found("管理"), found('"in C++"'), found('"C++ in"')) == (["ja"], ["cpp"], [])
    for query in ["", '"', "*", "AND", "title:", "NEAR(", "a\x00b", "\ud800x", "_", "-x ^y"]:
        assert found(query) in ([], ["cs"])
    with pytest.raises(TooLarge):
        found("a" * 501)


def test_another_accounts_bookmark_is_nowhere_to_be_seen(stocked):
    stocked.accounts.add("owner", "correct horse")
    member = stocked.as_account(stocked.accounts.add("member", "battery staple").id)
    private = sample_page("code", 99, holder=OWNER, title="Zanzibar")
    store_pages(stocked, [private])
    for number in range(3):
        member.profile().rate(url_of("code", number), 5)

    assert private["url"] in [item.page.url for item in stocked.related(url_of("code", 0), limit=100).items]
    lists = [member.related(url_of("code", 0), limit=100), member.profile().recommend(limit=100)]
    assert private["url"] not in [item.page.url for result in lists for item in result.items]
    assert (len(stocked.pages.search("zanzibar")), member.pages.search("zanzibar")) == (1, [])
    for attempt in (
        lambda: member.pages.get(stocked.pages.get(private["url"]).id),
        lambda: member.related(private["url"]),
        lambda: member.profile().recommend(order=f'SO(LIKE("{private["url"]}"))'),
    ):
        with pytest.raises(NotFound):
            attempt()
