from urllib.parse import urlencode

import pytest
from samples import TOPICS, sample_page, store_pages, topic_of

from likelier.web.pages.forms import MAX_IDS
from likelier.web.pages.list_state import MAX_STEPS


def test_a_phrase_and_three_likes_lead_to_the_list(visitor, stocked):
    visitor.open("/").press("Find pages", phrase="telescope galaxy")
    for likes in range(3):
        assert f"{likes} of 3 likes" in visitor.text
        assert topic_of(visitor.urls[0]) == "stars"
        visitor.press("Rate 4 stars")
    assert visitor.html.h1.text == "Today"
    assert len(visitor.cards) == 20


def test_more_has_no_repeats_or_gaps(visitor, reader):
    first = visitor.open("/").urls
    assert first + visitor.follow("More").urls == [item.page.url for item in reader.recommend(limit=40).items]


def test_saved_hidden_and_rated_pages_are_listed_and_can_be_taken_back(visitor, reader):
    url = visitor.open("/").urls[0]
    visitor.press("Save").press("Hide")
    assert visitor.urls[0] == url and url not in visitor.follow("Today").urls
    assert visitor.open("/saved").urls == visitor.open("/profile/hidden").urls == [url]
    assert "Nothing is hidden" in visitor.press("Hide").follow("Hidden").text
    assert len(visitor.open("/profile/ratings").press("Remove rating").follow("Ratings").cards) == 2


def test_search_results_can_be_rated(visitor, stocked):
    visitor.open("/search").press("Search", q="telescope")
    assert {topic_of(url) for url in visitor.urls} == {"stars"}
    found = visitor.urls
    assert visitor.press("Rate 5 stars").urls == found
    assert [(rating.page.url, rating.stars) for rating in stocked.profile().ratings()] == [(found[0], 5)]


def test_a_mute_says_how_many_pages_it_hid(visitor, reader):
    visitor.open("/steer").press("Mute", kind="site", value="https://www.Baking3.example/x")
    assert "Your mutes hid 2 pages" in visitor.open("/").text
    assert not [url for url in visitor.press("Just more like this").urls if "baking3" in url]
    visitor.open("/steer").press("Unmute site baking3.example")
    assert reader.mutes() == []


def test_a_mute_from_a_card_can_be_undone_without_scripts(visitor, reader):
    site = visitor.open("/").urls[0].split("/")[2]
    visitor.press(f"Mute {site}")
    assert reader.mutes() == [("site", site)]
    visitor.press("Undo")
    assert reader.mutes() == []


@pytest.mark.parametrize(("button", "words"), [("Just this one", "before"), ("And pages like it", "more like")])
def test_preferring_one_page_to_another_reorders_today(visitor, reader, button, words):
    before = visitor.open("/").urls
    visitor.press("Prefer this to…", visitor.cards[4]).press(button)
    assert words in visitor.html.select_one(".order .chip").text
    assert before[0] not in visitor.urls[: visitor.urls.index(before[4])]
    assert visitor.follow("Undo").urls == before


def test_a_tweak_takes_a_word_as_text(visitor, reader):
    visitor.open("/").press("Show", how="without", value='a:b") IO(x')
    assert visitor.html.select_one(".order .chip").text == 'without “a:b") IO(x”'


def test_trying_wishes_saves_nothing_and_a_mistake_keeps_what_was_typed(visitor, reader):
    visitor.open("/steer").press("Try it", words=TOPICS["garden"])
    assert topic_of(visitor.urls[0]) == "garden"
    assert reader.settings().preference == ""
    visitor.open("/steer").press("Try the expression", order="IO(minuts)")
    assert visitor.status == 400
    assert "minutes" in visitor.html.select_one("[role=alert]").text
    assert visitor.html.textarea.text == "IO(minuts)"


def test_a_preference_that_the_controls_cannot_show_is_kept_and_can_be_cleared(visitor, reader):
    visitor.open("/steer").press("Save the expression", order="AO(minutes, 7)")
    assert "About 7 minutes" in visitor.follow("Steer").text
    visitor.press("Clear my saved preference")
    assert reader.settings().preference == ""


def test_a_feeds_rating_link_rates_only_when_confirmed(visitor, stocked):
    work = stocked.profiles.add("work")
    visitor.open("/confirm?" + urlencode({"profile": "work", "url": sample_page("code", 1)["url"], "stars": 4}))
    assert work.ratings() == []
    assert visitor.press("Rate 4 stars").html.h1.text == "Rated 4 stars"
    assert work.count_by_stars() == {4: 1}
    assert stocked.profile().ratings() == []


def test_an_old_tab_rates_for_the_profile_that_it_shows(visitor, reader, stocked):
    old_card = visitor.open("/").cards[0]
    assert "0 of 3 likes" in visitor.open("/profiles").press("Create profile", name="Café 2").text
    visitor.press("Rate 3 stars", old_card)
    assert reader.count_by_stars() == {5: 3, 3: 1}
    assert stocked.profile("Café 2").ratings() == []
    assert visitor.open("/profiles").press("Delete").open("/").html.h1.text == "Today"


def test_the_profile_shows_interests_and_takes_a_scorer(visitor, reader):
    assert (
        reader.taste().interests[0].words[0].lower()
        in visitor.open("/profile").html.select_one(".interest h3").text.lower()
    )
    assert visitor.html.select_one(".tabs [aria-current]").text == "Interests"
    visitor.follow("Scorer").press("Use this scorer", scorer="classic", latest_three="1")
    assert (reader.settings().scorer, reader.settings().latest_three) == ("classic", True)


def test_text_from_pages_never_becomes_markup(visitor, stocked):
    nasty = "\"'><blink onclick=x>{{ 7 * 7 }}</textarea></title>"
    pages = [
        {"url": f"https://x.example/{n}?{nasty}", "title": f"{nasty} {n}", "text": f"blink {nasty}"} for n in range(5)
    ]
    store_pages(stocked, pages)
    profile, page = stocked.profile(), stocked.pages.get(pages[0]["url"])
    for liked in pages[:3]:
        profile.rate(liked["url"], 5)
    profile.mute("word", f"zzz {nasty}")
    stocked.sources.add(pages[0]["url"], title=nasty)
    for path in (
        f"/read/{page.id}",
        f"/tweak?page={page.id}&how=compare",
        "/like?" + urlencode({"step": f"{page.id}:with:{nasty}"}),
        "/search?" + urlencode({"q": nasty}),
        "/confirm?" + urlencode({"url": page.url, "stars": 1}),
        "/steer?" + urlencode({"order": nasty}),
        *("/", "/profile", "/profile/ratings", "/sources", "/sources/1", "/steer"),
    ):
        html = visitor.open(path).html
        assert "{{ 7 * 7 }}" in visitor.response.text, path
        assert not html.select("blink, [onclick], [style], script:not([src])"), path
        assert all("noreferrer" in link["rel"] for link in html.select('a[href^="http"]')), path


def test_a_mistake_is_named_and_changes_nothing(visitor, stocked):
    for method, path, status, cause in [
        ("POST", "/state?page=1&stars=9", 400, "from 1 to 5"),
        ("POST", "/state?page=1", 400, "what to change"),
        ("POST", "/state?page=999&stars=1", 404, "no page"),
        ("POST", "/state?page=1&stars=1&profile=nobody", 404, "no profile"),
        ("POST", "/confirm?url=https://code1.example/code/1&stars=0", 400, "from 1 to 5"),
        ("GET", "/saved?shown=-1", 400, "whole number"),
        ("GET", "/like", 400, "Like this"),
        ("GET", "/like?step=x", 400, "whole number"),
        ("GET", "/like?step=1:odder", 400, "no tweak"),
        ("GET", "/like?" + "step=1:like&" * (MAX_STEPS + 1), 413, "can be chained"),
        ("GET", "/state?pages=1" + ",1" * MAX_IDS, 400, "at most"),
    ]:
        assert visitor.open(path, method).status == status, path
        assert cause in visitor.text, path
    assert stocked.profile().ratings() == []


def test_a_new_profile_that_rates_in_search_hears_when_its_list_is_ready(visitor, stocked):
    visitor.open("/search?q=bread")
    for number, news in enumerate(("2 likes to go.", "1 like to go.", "Your list is ready.", "")):
        visitor.press("Rate 5 stars", within=visitor.cards[number])
        assert visitor.html.select_one("form.toast span").text == f"Rated 5 stars. {news}".strip()


def test_read_next_offers_only_pages_with_something_in_common(visitor, stocked):
    store_pages(stocked, [{"url": "https://odd.example/", "title": "Zyzzyva", "text": "Quokka axolotl"}])
    assert "Read next" in visitor.open("/read/1").text
    assert "Read next" not in visitor.open(f"/read/{stocked.pages.get('https://odd.example/').id}").text
