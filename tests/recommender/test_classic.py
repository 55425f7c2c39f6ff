"""Equation 6.2, recomputed here from the stored keywords with no help from the scorer."""

import json
import math
import sqlite3
from contextlib import closing

import pytest
from samples import like, store_pages, url_of, urls_in

SHORT = [
    {"url": "https://short.example/x/1", "title": "Bread", "text": "Bread and flour."},
    {"url": "https://short.example/x/2", "title": "Comet", "text": ""},
    {"url": "https://short.example/x/3", "title": "", "text": "And the of it."},
    {"url": "https://short.example/x/4", "title": "Bread", "text": "Flour and bread."},
]


@pytest.fixture
def profile(stocked):
    store_pages(stocked, SHORT)
    stocked.profile().configure(scorer="classic")
    return stocked.profile()


def cosine(x, y):
    product = sum(count * y.get(stem, 0) for stem, count in x.items())
    return product and product / (math.hypot(*x.values()) * math.hypot(*y.values()))


def check(library, basis, top_rating):
    with closing(sqlite3.connect(library.path)) as db:
        keywords = {
            url: json.loads(stems) for url, stems in db.execute("SELECT url, keywords FROM recommendation_table")
        }
    rated = {rating.page.url for rating in library.profile().ratings()}
    expected = {
        url: sum(cosine(stems, keywords[top]) * top_rating for top in basis) / len(basis)
        for url, stems in keywords.items()
        if url not in rated
    }
    items = library.profile().recommend(limit=1000, variety=False).items
    assert {item.page.url: item.score for item in items} == pytest.approx(expected, abs=1e-11)
    assert [item.page.url for item in items] == sorted(expected, key=lambda url: -round(expected[url], 12))
    levels = sorted({item.score for item in items}, reverse=True)
    assert [item.layer for item in items] == [levels.index(item.score) + 1 for item in items]
    assert {page.url for item in items for page in item.because.pages} <= set(basis)


def test_every_page_with_the_top_rating_is_used(stocked, profile):
    like(profile, "baking", 5, stars=4)
    profile.rate(url_of("code", 0), 1)
    profile.rate(url_of("stars", 0), 3)
    check(stocked, [url_of("baking", number) for number in range(5)], 4)


def test_a_later_higher_rating_becomes_the_basis_until_it_is_removed(stocked, profile):
    like(profile, "baking", 3, stars=4)
    profile.rate(url_of("stars", 0), 5)
    check(stocked, [url_of("stars", 0)], 5)
    profile.unrate(url_of("stars", 0))
    check(stocked, [url_of("baking", number) for number in range(3)], 4)


def test_the_cap_keeps_the_latest_three(stocked, profile):
    like(profile, "baking", 5)
    profile.rate(url_of("baking", 0), 5)
    profile.configure(latest_three=True)
    check(stocked, [url_of("baking", number) for number in (3, 4, 0)], 5)


def test_pages_with_few_stems_or_none(stocked, profile):
    for page in SHORT[:3]:
        profile.rate(page["url"], 5)
    assert [len(stocked.pages.get(page["url"]).keywords) for page in SHORT] == [2, 1, 0, 2]
    check(stocked, [page["url"] for page in SHORT[:3]], 5)
    assert urls_in(profile.recommend(limit=1, variety=False)) == [SHORT[3]["url"]]
