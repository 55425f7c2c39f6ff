"""A quick person and a slow server. Requests are held and let go by the test, so nothing depends on timing."""

import re

import pytest
from playwright.sync_api import expect
from samples import sample_page


class HeldRequests:
    """Holds the requests to an address until they are asked for."""

    def __init__(self, tab, address):
        self.tab, self.routes = tab, []
        tab.route(address, lambda route: self.routes.append(route))

    def next(self):
        for _ in range(3000):
            if self.routes:
                return self.routes.pop(0)
            self.tab.wait_for_timeout(10)
        pytest.fail("No request came")


@pytest.fixture
def today(tab, reader):
    tab.goto("/")
    return tab


def pressed(tab):
    return tab.get_by_role("button", pressed=True)


def test_a_link_waits_for_what_was_just_said(today, reader):
    posts = HeldRequests(today, re.compile(r"/state\?"))
    today.keyboard.type("j4sgb")
    for _ in range(2):
        posts.next().continue_()
    today.wait_for_url("**/saved?*")
    expect(pressed(today)).to_have_count(2)


def test_closing_the_page_sends_what_is_waiting(today):
    posts = HeldRequests(today, re.compile(r"/state\?"))
    today.keyboard.type("j4j12")
    today.evaluate("dispatchEvent(new PageTransitionEvent('pagehide'))")
    sent = [posts.next() for _ in range(2)]
    assert sorted(route.request.post_data_json["stars"] for route in sent) == ["2", "4"]
    for route in sent:
        route.fulfill(json={})


def test_acts_and_undos_are_stored_in_the_order_pressed(today, reader):
    posts = HeldRequests(today, re.compile(r"/state\?"))
    today.keyboard.type("j2u4s")
    for _ in range(4):
        posts.next().continue_()
    expect(today.locator("#toast")).to_contain_text("Saved")
    assert reader.count_by_stars() == {5: 3, 4: 1}


def test_no_rating_is_left_showing_when_two_in_a_row_fail(today, complaints):
    posts = HeldRequests(today, re.compile(r"/state\?"))
    today.keyboard.type("j24gb")
    for _ in range(2):
        with today.expect_console_message():
            posts.next().abort()
    expect(pressed(today)).to_have_count(0)
    expect(today.locator("#toast")).to_contain_text("Not stored")
    assert len(complaints) == 2 and all("ERR_FAILED" in line for line in complaints)
    complaints.clear()


def test_undo_in_an_old_tab_puts_back_what_was_stored(today, reader):
    reader.rate(today.locator(".card .site").first.get_attribute("href"), 3)
    today.keyboard.type("j1u")
    expect(pressed(today)).to_have_accessible_name("Rate 3 stars")
    assert reader.count_by_stars() == {5: 3, 3: 1}


def test_words_typed_after_a_slash_are_searched_for(today, reader):
    today.keyboard.type("/hot sourdough 1")
    with today.expect_navigation():
        today.keyboard.press("Enter")
    expect(today.get_by_label("Words to find")).to_have_value("hot sourdough 1")
    assert reader.count_by_stars() == {5: 3} and not reader.marked("hidden")
    today.keyboard.type("/rye")
    expect(today.get_by_label("Words to find")).to_have_value("rye")


def test_the_key_for_the_next_card_runs_on_into_more(today):
    today.keyboard.type("j" * 21)
    expect(today.locator(".card").nth(20)).to_be_focused()
    expect(today.locator(".card").nth(20)).to_be_in_viewport(ratio=0.9)
    today.keyboard.press("j")
    expect(today.locator(".card").nth(21)).to_be_focused()


def test_a_held_key_acts_once(today):
    for _ in range(2):
        today.keyboard.down("s")
    expect(pressed(today)).to_have_count(1)
    expect(today.locator("#toast")).to_contain_text("Saved")


def test_the_preview_spares_what_is_being_typed(tab, reader):
    tab.goto("/steer")
    previews = HeldRequests(tab, "**/steer?*")
    tab.get_by_label("Length", exact=True).select_option("5 minutes or less")
    tab.get_by_label("Expression").fill("IO(age)")
    previews.next().continue_()
    expect(tab.locator("#preview")).not_to_contain_text("No wishes")
    expect(tab.get_by_label("Expression")).to_be_focused()
    expect(tab.get_by_label("Expression")).to_have_value("IO(age)")


def test_a_double_click_sends_a_form_once(tab, stocked):
    tab.goto("/transfer")
    file = {"name": "links.txt", "mimeType": "text/plain", "buffer": sample_page("baking", 0)["url"].encode()}
    tab.locator('[type="file"]').set_input_files(file)
    tab.evaluate("() => { window.sent = 0; addEventListener('submit', (e) => { sent++; e.preventDefault(); }); }")
    tab.get_by_role("button", name="Import", exact=True).dblclick()
    assert tab.evaluate("sent") == 1
