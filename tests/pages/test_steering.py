"""A list's state: the saved preference, the wishes being tried and the chain of tweaks."""

import random
import time

import pytest
from samples import sample_page, store_pages

from likelier.service.preferences.controls import CHOICES, KINDS

TYPED = {
    "words": ["bread", "oven, box office", '"box office"', "c++, 茶", '"Paris, Texas", US'],
    "sites": ["baking1.example", "baking1.example, stars"],
    "authors": ["Jane Doe", "Jane Doe, John Roe", "Doe, Jane", '"Ann", "Bo"'],
}
EXPRESSIONS = ["AO(minutes, 7)", 'NCO(FO("oven" in keywords), IO(age))', "LSPO(age, minutes, score, IO(age), score)"]


def chips(visitor):
    return [chip.text for chip in visitor.html.select(".order .chip")]


def controls(visitor):
    """The value and priority of each control that is set."""

    def value(name):
        field = visitor.html.find(attrs={"name": name})
        chosen = (field.find("option", selected=True) or field.option) if field.name == "select" else field
        return chosen.get("value", chosen.text)

    return {kind: (value(kind), value(f"{kind}_priority")) for kind in KINDS if value(kind)}


def set_wishes(visitor, button, wishes):
    typed = {kind: wishes.get(kind, ("",))[0] for kind in KINDS}
    priorities = {f"{kind}_priority": priority for kind, (_, priority) in wishes.items()}
    return visitor.press(button, **typed, **priorities)


def test_any_state_survives_a_round_trip_through_steer(visitor, reader):
    rng = random.Random(5)

    def some_wishes():
        values = {kind: list(CHOICES.get(kind) or TYPED[kind.removeprefix("not_")]) for kind in KINDS}
        return {kind: (rng.choice(values[kind]), rng.choice("123")) for kind in rng.sample(KINDS, rng.randint(1, 4))}

    def state():
        return visitor.urls, chips(visitor), visitor.html.select_one(".order .code").text

    for _ in range(5):
        reader.configure(preference=rng.choice(["", *EXPRESSIONS]))
        visitor.open("/")
        for button in rng.choice([[], ["Try it"], ["Save as my preference"], ["Save as my preference", "Try it"]]):
            set_wishes(visitor.follow("Steer"), button, wishes := some_wishes())
            assert controls(visitor.follow("Steer")) == wishes
            visitor.press("Try it")
        if rng.random() < 0.5:
            visitor.follow(rng.choice(["This week", "Quick reads"]))
        visitor.press("Prefer this to…", visitor.cards[5]).press("Just this one")
        before, saved = state(), reader.settings().preference
        visitor.follow("Steer").press("Try it")
        assert (state(), reader.settings().preference) == (before, saved)
        visitor.follow("Steer").press("Save as my preference")
        assert state() == before


def test_shortcuts_join_each_other_and_the_saved_wishes(visitor, reader):
    saved = {"language": ("English", "3"), "words": ("bread", "2"), "length": ("20 minutes or less", "3")}
    set_wishes(visitor.open("/steer"), "Save as my preference", saved)
    visitor.follow("Quick reads").follow("This week")
    assert chips(visitor) == ["5 minutes or less", "from the past week", "with “bread”", "in English"]
    assert "not used here: 20 minutes or less" in visitor.text
    visitor.follow("Quick reads").follow("Steer").press("Save as my preference")
    assert controls(visitor.follow("Steer")) == saved | {"age": ("From the past week", "2")}
    assert chips(visitor.open("/").follow("Take off: in English")) == [
        "from the past week",
        "with “bread”",
        "20 minutes or less",
    ]


def test_a_wish_with_no_control_is_shown_kept_and_removable(visitor, reader):
    reader.configure(preference="AO(minutes, 7)")
    assert "About 7 minutes" in visitor.open("/steer").text
    visitor.press("Save as my preference", words="bread")
    assert chips(visitor) == ["with “bread”", "about 7 minutes"]
    assert chips(visitor.follow("Steer").press("Save as my preference", other0_priority="0")) == ["with “bread”"]
    visitor.press("Undo", visitor.html.select_one("form.toast"))
    assert len(chips(visitor)) == 2


def test_an_old_tab_does_not_overwrite_a_preference_unseen(visitor, reader):
    here = visitor.open("/").html.select_one(".cards")["data-address"]
    visitor.open("/steer")
    reader.configure(preference="IO(age)")
    assert "changed elsewhere, to: newer" in visitor.press("Save as my preference", words="bread").text
    assert reader.settings().preference == "IO(age)"
    assert chips(visitor.press("Save as my preference")) == ["with “bread”"]
    assert "has changed since this list was made" in visitor.open(here).text


def test_undoing_a_tweak_returns_to_the_wishes_being_tried(visitor, reader):
    reader.configure(preference='FO("telescope" in text)')
    before = visitor.open("/steer").press("Try it", words="soil").urls
    assert chips(visitor.press("Newer"))[1:] == ["with “soil”"]
    assert visitor.follow("Undo tweak").urls == before


def test_several_tweaks_go_on_one_page(visitor, reader, stocked):
    store_pages(stocked, [sample_page("baking", 50, words=900, title="Zanzibar")])
    assert "Shorter" not in visitor.open("/").cards[-1].text
    visitor.open("/search?q=zanzibar").press("Shorter").follow("From another site")
    assert (visitor.html.h1.text, chips(visitor)) == ("Zanzibar", ["not from baking1.example", "under 4 minutes"])
    assert chips(visitor.follow("Longer")) == ["over 4 minutes", "not from baking1.example"]
    assert chips(visitor.follow("Longer").follow("From another site")) == []
    assert visitor.html.h1.text == "Zanzibar"
    assert visitor.follow("Back to the list").html.h1.text == "Search"


@pytest.mark.parametrize("button", ["Just this one", "And pages like it"])
def test_a_comparison_from_search_shows_both_pages(visitor, reader, button):
    before = visitor.open("/search?q=telescope").urls
    after = visitor.press("Prefer this to…", visitor.cards[3]).press(button).urls
    assert sorted(after) == sorted(before)
    assert after.index(before[3]) < min(3, after.index(before[0]))
    assert (visitor.follow("Undo").urls, visitor.html.h1.text) == (before, "Search")


def test_a_page_that_was_just_rated_can_still_be_preferred(visitor, reader):
    before = visitor.open("/").urls
    reader.rate(before[2], 5)
    after = visitor.press("Prefer this to…", visitor.cards[2]).press("Just this one").urls
    assert after[:4] == [before[1], before[2], before[0], before[3]]


def test_a_card_from_seven_days_ago_is_from_this_week(visitor, reader, stocked):
    store_pages(stocked, [sample_page("baking", 50, published=int(time.time() - 7.9 * 86_400))])
    [card] = [card for card in visitor.open("/").follow("This week").cards if "7 days ago" in card.text]
    assert "Misses" not in card.text


def test_a_mute_tells_what_it_hides_and_can_be_undone(visitor, reader, stocked):
    holding = {page.url for word in ("comet", "rake") for page in stocked.pages.search(word, limit=100)}
    toast = visitor.open("/steer").press("Mute", value="comet, Rakes").html.select_one("form.toast")
    assert f"Muted “comet” and “rakes”. {len(holding)} pages hidden." in toast.text
    assert set(visitor.follow("comet").urls) == {page.url for page in stocked.pages.search("comet")}
    assert set(visitor.open("/muted").urls) == holding
    visitor.press("Undo", toast)
    assert reader.mutes() == []


def test_search_shows_its_count_and_passages(visitor, stocked):
    visitor.open("/search?q=telescopes")
    assert f"{len(visitor.cards)} pages" in visitor.text
    assert {mark.text for mark in visitor.html.select(".excerpt mark")} == {"telescope"}
