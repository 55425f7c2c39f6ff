"""What the browser reports as seen and opened. Its clock is the test's."""

import re

import pytest

from likelier.store import page_states


@pytest.fixture
def recorded(stocked, reader):
    """Whether each page that has an event was opened, by its id."""
    return lambda: {row[0]: row[-1] is not None for row in page_states.of(stocked._context.db, "events", reader.id)}


def pass_time(tab, milliseconds):
    tab.evaluate("() => new Promise((done) => new IntersectionObserver(done).observe(document.body))")
    tab.clock.run_for(milliseconds)


def wait_for(tab, stored, expected):
    """A request that outlives its page cannot be watched, so the library is."""
    for _ in range(1000):
        if stored() == expected:
            return
        tab.wait_for_timeout(20)
    assert stored() == expected


def stop_clock(tab):
    tab.clock.install(time=0)
    tab.clock.pause_at(60)


def test_only_cards_that_stay_on_screen_are_seen_and_leaving_sends_them(tab, recorded):
    stop_clock(tab)
    tab.goto("/")
    titles = "[...document.querySelectorAll('.card h2')]"
    on_screen = f"""{titles}.filter((title) => (({{top, bottom}}) => top > -3 && bottom < innerHeight - 67)(
        title.getBoundingClientRect())).map((title) => Number(title.closest(".card").dataset.page))"""
    pass_time(tab, 300)
    tab.evaluate(f"{titles}[10].closest('.card').scrollIntoView()")
    pass_time(tab, 1500)
    expected = tab.evaluate(on_screen)
    assert recorded() == {} and 2 < len(expected) < 6
    tab.goto("/saved")
    wait_for(tab, recorded, dict.fromkeys(expected, False))


def test_the_original_is_an_open_and_a_skipped_article_is_only_read(tab, reader, stocked, recorded):
    stop_clock(tab)
    tab.goto("/")
    ids = tab.locator(".card").evaluate_all("cards => cards.map((card) => Number(card.dataset.page))")
    tab.evaluate("addEventListener('click', (event) => event.target.matches('.site') && event.preventDefault())")
    tab.locator(".card .site").first.click()
    tab.locator(".card h2 a").nth(1).click()
    tab.wait_for_url(re.compile("via=return"))
    for page_id in ids[2:4]:
        tab.keyboard.press("j")
        tab.wait_for_url(re.compile(rf"/read/{page_id}\?.*via=return"))
    pass_time(tab, 3500)
    wait_for(tab, recorded, {ids[0]: True, ids[1]: True, ids[3]: True})
    wait_for(tab, lambda: reader.user_states([stocked.pages.get(ids[2])])[ids[2]].read, True)
