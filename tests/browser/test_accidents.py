"""A slip of the finger changes nothing, and what a card does can be undone."""

import pytest
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


def pressed(tab):
    return tab.locator('[aria-pressed="true"]')


def test_a_tap_on_the_toast_reaches_no_card_and_undo_is_large(open_tab, reader):
    tab = open_tab(**PHONE)
    tab.goto("/")
    tab.get_by_role("button", name="Rate 2 stars").first.tap()
    expect(tab.locator("#toast")).to_contain_text("Rated 2")
    words, undo = (tab.locator(f"#toast {part}").bounding_box() for part in ("span", "button"))
    assert min(undo["width"], undo["height"]) >= 44
    point = [words["x"] + 10, words["y"] + words["height"] / 2]
    assert tab.evaluate("([x, y]) => !!document.elementFromPoint(x, y).closest('#toast')", point)


def test_a_double_click_acts_once(tab, reader):
    tab.goto("/")
    for number, name in enumerate(("Save", "Hide")):
        tab.get_by_role("button", name=name, exact=True).nth(number).dblclick()
    expect(tab.locator("#toast")).to_contain_text("Hidden")
    tab.get_by_role("button", name="Undo").dblclick()
    expect(tab.locator("#toast")).to_contain_text("No longer hidden")
    expect(pressed(tab)).to_have_count(1)
    assert len(reader.marked("saved")) == 1


def test_the_g_prefix_times_out_and_hides_no_card(tab, reader):
    tab.goto("/")
    tab.keyboard.type("gh")
    tab.evaluate("""() => ["g", "s"].forEach((key, number) => {
        const event = new KeyboardEvent("keydown", {key, bubbles: true});
        document.body.dispatchEvent(Object.defineProperty(event, "timeStamp", {value: 1e6 + number * 5000}));
    })""")
    expect(tab.locator("#toast")).to_contain_text("Saved")
    expect(pressed(tab)).to_have_count(1)


@pytest.mark.parametrize("chosen", [True, False])
def test_a_key_acts_on_no_card_whose_title_is_off_screen(tab, reader, chosen):
    tab.goto("/")
    tab.keyboard.type("j" if chosen else "")
    tab.locator(".card h2").first.evaluate("(title) => scrollBy(0, title.getBoundingClientRect().bottom + 1)")
    tab.keyboard.press("h")
    expect(tab.locator(".card").nth(1)).to_be_focused()
    expect(pressed(tab.locator(".card").first)).to_have_count(0)
    expect(pressed(tab)).to_have_count(0 if chosen else 1)


def test_a_mute_from_a_card_strikes_its_site_in_place_and_can_be_undone(tab, reader):
    tab.goto("/")
    site = tab.locator(".card .site").first.inner_text()
    its_cards = tab.locator(f'.card:has(.site[href*="//{site}/"])')
    tab.get_by_title("More actions").first.click()
    tab.get_by_role("button", name=f"Mute {site}").click()
    expect(pressed(tab)).to_have_count(its_cards.count())
    assert reader.mutes() == [("site", site)]
    tab.get_by_role("button", name="Undo").click()
    expect(tab.locator("#toast")).to_contain_text(f"Unmuted {site}")
    expect(pressed(tab)).to_have_count(0)
    assert reader.mutes() == []
