import re

from playwright.sync_api import expect

from likelier.web.pages import reading


def ids(tab):
    return tab.locator(".card").evaluate_all("cards => cards.map((card) => card.id)")


def test_back_and_reload_return_to_the_same_card_of_the_same_list(tab, reader):
    tab.goto("/")
    tab.get_by_role("link", name="More", exact=True).click()
    expect(tab.locator(".card")).to_have_count(40)
    listed, card = ids(tab), tab.locator(".card").nth(29)
    card.scroll_into_view_if_needed()
    top = card.bounding_box()["y"]
    card.locator("h2 a").click()
    tab.wait_for_url(re.compile("/read/"))
    tab.keyboard.press("1")
    expect(tab.locator("#toast")).to_contain_text("Rated")

    tab.go_back()
    expect(card).to_be_focused()
    assert (ids(tab), card.bounding_box()["y"]) == (listed, top)
    tab.reload()
    expect(card).to_be_in_viewport()
    assert ids(tab) == listed

    card.focus()
    for key, number in (("o", 29), ("j", 30), ("j", 31), ("k", 30)):
        tab.keyboard.press(key)
        tab.wait_for_url(re.compile(rf"/read/{listed[number].removeprefix('page-')}\?"))
    tab.keyboard.press("b")
    expect(tab.locator(".card").nth(30)).to_be_focused()
    expect(tab.locator(".card").nth(30)).to_be_in_viewport()


def test_a_failed_more_keeps_the_list_and_can_be_tried_again(tab, reader, complaints):
    tab.goto("/")
    tab.route("**/*start=*", lambda route: route.abort(), times=1)
    more = tab.get_by_role("link", name="More", exact=True)
    more.click()
    expect(tab.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(tab.locator(".card")).to_have_count(20)
    more.click()
    expect(tab.locator(".card")).to_have_count(40)
    assert "ERR_FAILED" in complaints.pop()


def test_a_large_library_fetches_read_next_after_the_article(tab, reader, monkeypatch):
    monkeypatch.setattr(reading, "MAX_PAGES_SCANNED", 10)
    assert "Read next" not in tab.goto("/read/2").text()
    expect(tab.locator("#read-next li")).to_have_count(reading.RELATED)
