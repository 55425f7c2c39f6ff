"""What the pages record, and what they show of it."""

import time

import pytest
from samples import like, sample_page, store_pages, topic_of

from likelier.service import Library
from likelier.web.pages import events

DAY = 86_400


def move_clock(monkeypatch, seconds):
    later = time.time() + seconds
    monkeypatch.setattr(time, "time", lambda: later)


def opens(profile):
    return sum(week.opened for week in profile.weekly_opens())


def test_following_a_title_is_an_open_and_a_list_records_nothing(visitor, reader):
    url = visitor.open("/").urls[0]
    assert reader.count_events() == 0
    visitor.open(visitor.cards[0].h2.a["href"])
    assert opens(reader) == 1
    assert url not in visitor.open("/").urls


@pytest.mark.parametrize(
    ("query", "headers", "left_to_the_script"),
    [
        ("", {"Sec-Purpose": "prefetch;prerender"}, True),
        ("", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, True),
        ("?via=step", {}, True),
        ("", {"Cache-Control": "max-age=0"}, True),
        ("?via=return", {}, False),
    ],
)
def test_a_prefetch_or_a_reload_is_no_open(visitor, reader, query, headers, left_to_the_script):
    response = visitor.client.get(f"/read/20{query}", headers=headers)
    assert ("data-open-pending" in response.text, reader.count_events()) == (left_to_the_script, 0)


def test_an_article_does_not_wait_for_another_writer(visitor, reader, stocked, monkeypatch):
    monkeypatch.setattr(events, "_PATIENCE", 0)
    visitor.open("/read/1")
    with Library(stocked.path) as other, other._context.db.write():
        assert visitor.open("/read/20").html.select("[data-open-pending]")


def test_learning_can_be_switched_off_and_erased(visitor, reader):
    visitor.open("/read/20").open("/profile/learning").press("Switch it off").open("/read/21")
    assert opens(reader) == 1
    assert "Erased 2 events" in visitor.open("/profile/learning").press("Erase them").text
    assert reader.count_events() == 0 and "It is on" in visitor.press("Switch it on").text


def test_arrivals_are_marked_and_counted_and_an_open_is_a_reason(visitor, reader, stocked, monkeypatch):
    for page in stocked.pages.search("telescope", limit=4):
        visitor.open(f"/read/{page.id}")
    move_clock(monkeypatch, DAY)
    store_pages(stocked, arrivals := [sample_page("stars", number) for number in (70, 71)])
    assert "2 new since your last visit" in visitor.open("/").text
    marked = [card for card in visitor.cards if card.select(".new")]
    assert {card.select_one(".site")["href"] for card in marked} == {page["url"] for page in arrivals}
    assert all("Because you opened" in card.text for card in marked)
    assert "Something different" in visitor.text


def test_a_source_is_preferred_from_its_card_and_reset_on_profile(visitor, reader, stocked):
    source = stocked.sources.add("https://blog.example/feed", title="The Blog")[0].source
    store_pages(stocked, [sample_page("garden", 70, source_id=source.id)])
    visitor.open("/search?q=70").press("Always")
    assert "From The Blog, which you always want" in visitor.open("/").cards[0].text
    visitor.open("/profile").press("Normal", visitor.html.select_one("#sources"))
    assert reader.source_preferences() == {}


def test_an_interest_can_be_switched_off(visitor, reader):
    like(reader, "stars", 3)
    assert {"stars", "baking"} <= set(map(topic_of, visitor.open("/").urls[:6]))
    visitor.open("/profile").press("Off")
    [off] = [interest for interest in reader.taste().interests if interest.level == "off"]
    assert topic_of(off.examples[0].url) not in map(topic_of, visitor.open("/").urls[:6])


def test_profile_charts_the_share_opened_by_week(visitor, reader, monkeypatch):
    reader.record(range(10, 20), "seen")
    reader.record(10, "opened")
    move_clock(monkeypatch, 14 * DAY)
    reader.record(range(20, 24), "seen")
    reader.record(20, "opened")
    assert [label.text for label in visitor.open("/profile").html.select(".chart text")] == ["10%", "–", "25%"]


def test_under_classic_profile_shows_only_what_classic_uses(visitor, reader):
    like(reader, "code", 2, stars=1)
    reader.configure(scorer="classic")
    assert "your 3 pages with 5 stars" in visitor.open("/profile").text
    assert "Put off by" not in visitor.text and not visitor.html.select(".share")


def test_getting_started_names_a_subject_that_the_library_lacks(visitor, stocked):
    assert "nothing about “football” yet" in visitor.open("/").press("Find pages", phrase="football, telescope").text
    assert topic_of(visitor.urls[0]) == "stars"
