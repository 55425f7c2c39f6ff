import random
import time
from collections import Counter

import numpy as np
import pytest
from samples import like, sample_page, sample_pages, store_pages, topic_of, url_of, urls_in

from likelier.recommender.topk import best
from likelier.service import NotFound
from likelier.store import pages

DAY = 86_400


@pytest.fixture
def profile(library):
    store_pages(library, sample_pages(60))
    profile = library.profile()
    for topic, count in (("baking", 12), ("stars", 4), ("code", 2)):
        like(profile, topic, count)
    return profile


def topics_in(items):
    return Counter(topic_of(item.page.url) for item in items if not item.exploring)


def test_each_interest_gets_its_share(profile):
    assert {topic_of(url) for url in urls_in(profile.recommend(variety=False))} == {"baking"}
    places = topics_in(profile.recommend().items)
    assert places.keys() == {"baking", "stars", "code"}
    assert places["baking"] > places["stars"] >= places["code"] >= 2


def test_no_site_floods_the_list(library):
    liked = [sample_page("garden", number) for number in range(3)]
    flood = [
        sample_page("garden", 100 + number, site="flood.example", title=liked[0]["title"] * 3) for number in range(150)
    ]
    store_pages(library, flood + sample_pages(25))
    like(library.profile(), "garden", 3)

    def from_flood(variety):
        items = library.profile().recommend(variety=variety).items
        assert topics_in(items).keys() == {"garden"}
        return sum(item.page.site == "flood.example" for item in items)

    assert from_flood(False) >= 12
    assert from_flood(True) <= 6


def test_one_story_appears_once_and_not_after_it_was_rated(library, profile):
    first = library.pages.get(urls_in(profile.recommend())[0], text=True)
    rated = library.pages.get(url_of("baking", 0), text=True)
    copies = [
        {
            "url": f"https://wire{page.id}.example/baking/copy",
            "title": "From the wire",
            "text": f"{page.text} Share this.",
        }
        for page in (first, rated)
    ]
    store_pages(library, copies)
    story = {first.url, *(copy["url"] for copy in copies)}
    assert len(story & set(urls_in(profile.recommend(limit=1000, variety=False)))) == 3
    shown = story & set(urls_in(profile.recommend(limit=1000)))
    assert len(shown) == 1
    assert copies[1]["url"] not in shown
    assert copies[0]["url"] not in urls_in(library.related(first.url))


def test_variety_never_crosses_a_stated_preference(library, profile):
    store_pages(library, [sample_page("garden", 100 + number, words=900) for number in range(7)])
    items = profile.recommend(order="LSPO(FO(minutes > 2), SO(score))").items
    assert [item.page.minutes > 2 for item in items] == [True] * 7 + [False] * 13
    assert [item.layer for item in items] == list(range(1, 21))
    assert topics_in(items[7:]).keys() == {"baking", "stars", "code"}


def test_in_a_stateless_list_fresh_pages_rise_without_burying_a_lasting_one(library):
    now = int(time.time())
    old = [page | {"published": now - 400 * DAY} for page in sample_pages()]
    store_pages(library, [*old, sample_page("stars", 50, published=now), sample_page("code", 50, published=now)])
    likes = {url_of("code", number): 5 for number in range(3)}
    exact, varied = (urls_in(library.recommend(likes, limit=60, variety=on)) for on in (False, True))
    assert varied.index(url_of("code", 50)) < exact.index(url_of("code", 50))
    assert varied.index(url_of("stars", 50)) >= 10


@pytest.mark.parametrize("options", [{}, {"variety": False}, {"order": "NCO(FO(minutes < 2), SO(score), IO(age))"}])
def test_a_cursor_continues_one_frozen_order(library, profile, options):
    whole = urls_in(profile.recommend(limit=1000, **options))
    result = profile.recommend(limit=7, **options)
    paged = urls_in(result)
    like(profile, "cycling", 20)
    store_pages(library, [sample_page("baking", number) for number in range(100, 130)])
    while result.next:
        result = profile.recommend(cursor=result.next, limit=90)
        paged += urls_in(result)
    assert paged == whole


def test_a_cursor_outlives_its_snapshot_and_belongs_to_one_profile(library, profile):
    whole, first = urls_in(profile.recommend(limit=1000)), profile.recommend()
    for number in range(100, 105):
        store_pages(library, [sample_page("baking", number)])
        profile.recommend()
    assert sorted(urls_in(first) + urls_in(profile.recommend(cursor=first.next, limit=1000))) == sorted(whole)
    with pytest.raises(NotFound, match="expired"):
        library.profiles.add("other").recommend(cursor=first.next)


def remove(library, urls):
    db = library._context.db
    with db.write():
        pages.remove(db, [library.pages.get(url).id for url in urls])


def test_a_cursor_passes_over_pages_that_have_left_the_library(library, profile):
    whole, first = urls_in(profile.recommend(limit=100)), profile.recommend()
    remove(library, whole[20:50])
    assert urls_in(profile.recommend(cursor=first.next)) == whole[50:70]


def test_a_related_list_ends_clearly_once_its_page_is_gone(library, profile):
    first = profile.related(url_of("garden", 0))
    for number in range(5):  # Enough changes for the first list's snapshot to be let go.
        remove(library, [url_of("garden", number)])
        profile.recommend()
    with pytest.raises(NotFound, match="no longer in the library"):
        profile.recommend(cursor=first.next)


def test_a_copy_that_is_left_out_leaves_no_empty_layer(library, profile):
    store_pages(library, [sample_page("garden", 0, url="https://mirror.example/garden/0")])
    assert [item.layer for item in library.related(url_of("garden", 0), limit=3).items] == [1, 2, 3]


def test_hiding_and_muting_take_pages_out(library, profile):
    before = profile.recommend(limit=1000, variety=False).items
    profile.mark(before[0].page.id, "hidden")
    assert {*urls_in(profile.recommend(limit=1000, variety=False))} == {item.page.url for item in before[1:]}

    store_pages(library, [sample_page("baking", 70, site="blog.stars1.example"), sample_page("baking", 71)])
    everything = profile.recommend(limit=1000, variety=False).items
    profile.mute("site", "https://www.Stars1.example/about")
    profile.mute("word", "Ovens")
    result = profile.recommend(limit=1000, variety=False)
    texts = [library.pages.get(item.page.id, text=True) for item in everything]
    kept = [p.url for p in texts if not p.site.endswith("stars1.example") and "oven" not in p.title + p.text]
    assert (urls_in(result), result.muted) == (kept, len(texts) - len(kept))


def test_best_agrees_with_a_stable_sort():
    rng = random.Random(1)
    for _ in range(300):
        levels = rng.choice([2, 10, 10**6])
        values = np.array([rng.randrange(levels) for _ in range(rng.randrange(400))], float)
        count = rng.randrange(1, 40)
        assert best(values, count).tolist() == np.argsort(-values, kind="stable")[:count].tolist()
