"""Keeping your place: a list that was shown can be returned to and continued, whatever has happened since."""

import time

import pytest

from likelier.service import Library, kept_lists
from likelier.web.app import create_app
from likelier.web.pages import paging


def address_of(visitor):
    """What the scripts put in the address bar."""
    return visitor.html.select_one(".cards")["data-address"]


def read(visitor, number):
    return visitor.open(visitor.cards[number].h2.a["href"])


def original(visitor):
    return visitor.html.select_one(".reading .site")["href"]


def test_a_reload_keeps_the_list_and_a_later_visit_gets_a_fresh_one(visitor, reader, monkeypatch):
    first, address = visitor.open("/").urls, address_of(visitor)
    reasons = [card.select_one(".why").text for card in visitor.cards]
    reader.rate(first[0], 1)
    assert visitor.open(address).urls == first
    assert [card.select_one(".why").text for card in visitor.cards] == reasons
    back = read(visitor, 5).html.select_one("[data-key=b]")["href"]

    later = time.time() + 8 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert first[0] not in visitor.open(address).urls
    assert visitor.open(back).urls == first


def test_back_and_more_outlive_a_restart(visitor, reader, stocked):
    listed = visitor.open("/").urls
    listed += visitor.follow("More").urls
    more, article = visitor.html.select_one("[data-more]")["href"], visitor.cards[9].h2.a["href"]
    reader.rate(listed[0], 1)
    with Library(stocked.path) as restarted:
        visitor.client = create_app(restarted).test_client()
        assert visitor.open(article).follow("Back to Today").urls == listed
        assert visitor.response.request.args["at"] == visitor.cards[29]["data-page"]
        listed += visitor.open(more).urls
    assert len(listed) == len(set(listed)) == 57


def test_next_and_previous_follow_the_list_past_its_last_card(visitor, reader):
    whole = [item.page.url for item in reader.recommend(limit=40).items]
    assert not read(visitor.open("/"), 0).html.select("[rel=prev]")
    read(visitor.follow("Back to Today"), 18)
    assert [original(visitor.follow("Next")) for _ in range(3)] == whole[19:22]
    assert original(visitor.follow("Previous")) == whole[20]
    assert visitor.follow("Back to Today").urls == whole


@pytest.mark.parametrize("change", [(3, 0), (0, 2), (2, 2)])
def test_more_on_saved_skips_nothing_whatever_changed_above(visitor, stocked, change):
    profile, pages = stocked.profile(), list(stocked.pages.table())
    for page in pages[:45]:
        profile.mark(page.id, "saved")
    listed = visitor.open("/saved").urls
    for url in listed[: change[0]]:
        profile.mark(url, "saved", False)
    for page in pages[50 : 50 + change[1]]:
        profile.mark(page.id, "saved")
    while visitor.html.select("[data-more]"):
        listed += visitor.follow("More").urls
    assert len(listed) == len(set(listed)) and set(listed) >= {page.url for page in pages[:45]}


def test_a_list_at_its_limit_continues_on_a_new_page(visitor, stocked, monkeypatch):
    for module in (kept_lists, paging):
        monkeypatch.setattr(module, "MAX_CARDS", 40)
    pages = list(stocked.pages.table())
    for page in pages:
        stocked.profile().mark(page.id, "saved")
    listed = visitor.open("/saved").urls + visitor.follow("More").urls + visitor.follow("Continue on a new page").urls
    assert listed == [page.url for page in reversed(pages)]


def test_kept_lists_are_bounded_and_belong_to_one_profile(visitor, reader, stocked, monkeypatch):
    monkeypatch.setattr(kept_lists, "MAX_LISTS", 3)
    for _ in range(5):
        visitor.open("/")
    assert [number for number in range(7) if stocked.kept_lists(reader).get(number)] == [3, 4, 5]
    assert stocked.kept_lists(stocked.profiles.add("work")).get(5) is None
    assert visitor.open("/saved?list=5").urls == []


def test_a_page_that_has_left_the_library_leaves_its_list(visitor, reader, stocked):
    listed, address = visitor.open("/").urls, address_of(visitor)
    article = visitor.cards[0].h2.a["href"]
    with stocked._context.db.write():
        stocked._context.db.execute("DELETE FROM pages WHERE url = ?", [listed[1]])
    assert visitor.open(address).urls == [listed[0], *listed[2:]]
    assert original(visitor.open(article).follow("Next")) == listed[2]


def test_a_list_is_shown_and_continued_while_another_program_writes(visitor, reader, stocked, monkeypatch):
    monkeypatch.setattr(kept_lists, "_WRITE_PATIENCE", 0)
    visitor.open("/")
    with Library(stocked.path) as other, other._context.db.write():
        assert len(visitor.open("/").cards) == 20
        assert len(visitor.follow("More").cards) == 40
