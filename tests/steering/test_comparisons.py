"""Prefer this to that."""

import random
import time

import pytest
from samples import TOPICS, like, sample_page, store_pages, url_of, urls_in

DAY = 86_400
WISHES = [None, "FO(minutes <= 2)", "LSPO(NCO(FO(age < 8), AO(minutes, 3)), SO(score))", "IO(age)"]


@pytest.fixture
def profile(library):
    rng, now = random.Random(3), int(time.time())
    pages = [
        sample_page(topic, number, words=rng.randrange(100, 900), published=now - rng.randrange(20 * DAY))
        for topic in TOPICS
        for number in range(12)
    ]
    store_pages(library, pages)
    like(library.profile(), "baking", 3)
    like(library.profile(), "stars", 2)
    return library.profile()


@pytest.mark.parametrize("variety", [True, False])
@pytest.mark.parametrize("wish", WISHES)
def test_a_preferred_page_never_falls(library, profile, wish, variety):
    """Along a chain of comparisons, with the wish saved or asked for."""
    rng = random.Random(f"{wish} {variety}")

    def listed(order):
        return urls_in(profile.recommend(order=order, variety=variety, limit=100))

    for is_saved in (False, True):
        profile.configure(preference=(is_saved and wish) or "")
        order = None if is_saved else wish
        before, named = listed(order), set()
        for _ in range(4):
            (better, worse), how = rng.sample(before[:25], 2), rng.choice(["over", "over", "closer"])
            order = library.tweak(better, how, worse, order=order)
            after = listed(order)
            assert after.index(better) <= before.index(better)
            assert after.index(better) < after.index(worse)
            assert len(set(after)) == len(after) == len(before)
            if how == "over" and worse not in named:
                assert [url for url in after if url != worse] == [url for url in before if url != worse]
                assert after == before or after.index(worse) == after.index(better) + 1
            before, named = after, named | {better}


def test_a_page_takes_those_that_were_put_below_it_along(library, profile):
    first, second, third, fourth = urls_in(profile.recommend(limit=4))
    order = library.tweak(fourth, "over", second, order=library.tweak(second, "over", first))
    result = profile.recommend(order=order, limit=4)
    assert urls_in(result) == [third, fourth, second, first]
    assert [item.layer for item in result.items] == [1, 2, 3, 4]
    assert urls_in(profile.recommend(order=library.tweak(first, "over", fourth, order=order), limit=4))[-1] != first


def test_a_comparison_with_a_page_that_is_not_listed_changes_nothing(library, profile):
    before = urls_in(profile.recommend())
    assert urls_in(profile.recommend(order=library.tweak(url_of("baking", 0), "over", before[0]))) == before


def test_a_page_far_from_an_ideal_length_misses_that_wish(profile):
    items = profile.recommend(order="AO(minutes, 4)", limit=100).items
    assert {(item.page.minutes >= 3, *item.unmet) for item in items} == {(True,), (False, "about 4 minutes")}
