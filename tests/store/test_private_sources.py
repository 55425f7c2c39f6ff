"""A source whose address carries a key belongs to the owner, pages and all, until it is shared."""

import json

import pytest
from samples import like, sample_page, store_pages, url_of, urls_in

from likelier.common.private_addresses import looks_private
from likelier.service import NotFound

FEED = "https://paid.example/k/8f3a9c2e4b7d/feed"
SECRET = "https://paid.example/k/8f3a9c2e4b7d/stars"


@pytest.mark.parametrize(
    "address",
    [
        "https://ann:made-up@a.example/feed",
        "https://a.example/feed?key=abc",
        "https://a.example/feed?apiKey=abc",
        "https://a.example/rss?feed_token=x&page=2",
        "https://a.example/rss?u=Zk3PqL8vW2xR",
        "https://a.example/k/OWNERKEY1/feed",
        "https://a.example/feed/private/3f2504e0-4f89-41d3-9a0c-0305e82c3301.rss",
        "https://a.example/feeds/qzvkxhtwrpmaldnb.xml",
        "https://a.example/alerts/feeds/01234567890123456789/1",
        "https://a.example/p/aB3dE9fG/",
    ],
)
def test_an_address_with_a_key_looks_private(address):
    assert looks_private(address)


@pytest.mark.parametrize(
    "address",
    [
        "https://a.example/2026/05/a-long-title-about-internationalisation/feed",
        "https://a.example/r/MachineLearning/.rss",
        "https://a.example/python3.11/html/",
        "https://a.example/user/annsmith1984/feed?format=atom&author=7&keyword=rye",
        "https://a.example/feeds/videos.xml?channel_id=UC9x0AN7BWHpCDHSm9NiJFJQ",
        "https://a.example/archive/20260105/%D0%B1%D0%BB%D0%BE%D0%B3",
        "https://a.example/@ann.rss",
    ],
)
def test_an_ordinary_address_does_not(address):
    assert not looks_private(address)


@pytest.fixture
def member(stocked):
    [(source, _)] = stocked.sources.add(FEED, title="Paid")
    store_pages(stocked, [sample_page("stars", 0, url=SECRET, title="A zanzibar telescope", source_id=source.id)])
    stocked.accounts.add("owner", "a long password")
    return stocked.as_account(stocked.accounts.add("guest", "another password").id)


def all_seen_by(library):
    profile = library.profile()
    answers = [
        *library.pages.table(),
        *library.pages.search("zanzibar"),
        *library.sources.list(),
        *profile.ratings(),
        *profile.marked("saved"),
        profile.recommend(limit=100, variety=False),
        library.related(url_of("stars", 1), limit=100),
        library.recommend({url_of("stars", 1): 5}, limit=100),
    ]
    return json.dumps([answer.to_json() for answer in answers])


def test_only_the_owner_sees_it(stocked, member):
    assert "8f3a9c2e4b7d" not in all_seen_by(member)
    like(member.profile(), "stars", 3)
    assert "8f3a9c2e4b7d" not in all_seen_by(member)
    assert member.pages.count() == stocked.pages.count() - 1
    for page in SECRET, stocked.pages.get(SECRET).id:
        with pytest.raises(NotFound):
            member.pages.get(page)
    assert SECRET in urls_in(stocked.recommend({url_of("stars", 1): 5}, variety=False))


def test_sharing_can_be_taken_back_without_losing_a_rating(stocked, member):
    like(member.profile(), "stars", 3)
    stocked.sources.share(FEED)
    member.profile().rate(SECRET, 5)
    member.profile().mark(SECRET, "saved")
    stocked.sources.share(FEED, False)
    assert "8f3a9c2e4b7d" not in all_seen_by(member)
    stocked.sources.share(FEED)
    assert member.profile().ratings()[0].page.url == SECRET


def test_its_pages_stay_private_when_it_is_removed(stocked, member):
    stocked.sources.remove(FEED, keep_pages=True)
    assert "8f3a9c2e4b7d" not in all_seen_by(member)
    assert stocked.pages.get(SECRET)


def test_it_does_not_swallow_a_members_bookmark(stocked, member):
    url = "https://open.example/rye"
    store_pages(stocked, [{"url": url, "title": "Mine", "text": "", "kind": "bookmark", "holder": member.account_id}])
    member.profile().rate(url, 5)
    store_pages(stocked, [sample_page("baking", 0, url=url, source_id=stocked.sources.get(FEED).id)])
    assert [rating.page.title for rating in member.profile().ratings()] == ["Mine"]
