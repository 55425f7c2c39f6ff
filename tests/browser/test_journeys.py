import re

import pytest
from loopback import Site, article, page
from playwright.sync_api import expect
from samples import TOPICS, sample_page, store_pages, topic_of


def click(control):
    """On a page whose scripts have run. A page that the click leads to is loaded whole before anything reads it."""
    control.wait_for()
    control.page.wait_for_load_state()
    control.click()
    control.page.wait_for_load_state()


def press(within, name):
    click(within.get_by_role("button", name=name, exact=True))


def follow(within, name):
    click(within.get_by_role("link", name=name, exact=True))


def go(tab, name):
    with tab.expect_navigation():
        follow(tab, name)


def urls(tab):
    return tab.locator(".card .site").evaluate_all("links => links.map((link) => link.href)")


def places(tab):
    return tab.locator(".card").evaluate_all("cards => cards.map((card) => [card.id, card.offsetTop])")


def said(tab, message):
    expect(tab.locator("#toast")).to_contain_text(message)


def tweak(tab, card, name):
    card.get_by_text("Like this, but…").click()
    with tab.expect_navigation():
        press(card, name)


def test_from_first_run_to_a_list(tab, library, audit):
    routes = {f"/{topic}/{number}": article(topic, number) for topic in TOPICS for number in range(8)}
    with Site(routes | {"/": page("Home", links=routes)}) as site:
        tab.goto("/")
        tab.get_by_label("Address", exact=True).fill(site.url())
        tab.get_by_text("Crawl settings").click()
        tab.get_by_label("Seconds between requests").fill("0")
        tab.get_by_label("Allow a private address").check()
        audit(tab)
        press(tab, "Add source")
        expect(tab.get_by_text("Waiting for the crawler")).to_be_visible()
        library.sources.crawl()
    go(tab, "Start rating")

    expect(tab.get_by_text("0 of 3 likes")).to_be_visible()
    audit(tab)
    offered = urls(tab)
    for likes in range(1, 4):
        unrated = tab.locator('.card:has(.site[href*="/stars/"]):not(:has([aria-pressed="true"]))')
        press(unrated.first, "Rate 5 stars")
        expect(tab.get_by_text(f"{likes} of 3 likes")).to_be_visible()
    assert set(offered) < set(urls(tab))
    go(tab, "See your list")

    expect(tab.locator(".card")).to_have_count(20)
    assert topic_of(urls(tab)[0]) == "stars"
    expect(tab.locator(".card").first).to_contain_text("Because you liked")


def test_rating_saving_and_hiding_move_nothing_and_can_be_undone(tab, reader, stocked):
    tab.goto("/")
    before, card = places(tab), tab.locator(".card").nth(1)
    chosen = stocked.pages.get(urls(tab)[1])

    def state():
        said = reader.user_states([chosen]).get(chosen.id)
        return said and (said.stars, said.saved, said.hidden)

    for name, message in (("Rate 2 stars", "Rated 2"), ("Rate 4 stars", "Rated 4"), ("Save", "Saved"), ("Hide", "Hid")):
        press(card, name)
        said(tab, message)
    assert state() == (4, True, True)
    assert places(tab) == before

    press(tab, "Undo")
    said(tab, "No longer hidden")
    for message in ("No longer saved", "Rated 2 stars"):
        tab.keyboard.press("u")
        said(tab, message)
    assert state() == (2, False, False)
    expect(card.get_by_role("button", pressed=True)).to_have_accessible_name("Rate 2 stars")
    press(card, "Remove rating")
    said(tab, "Rating removed")
    assert state() in (None, (None, False, False))


def test_a_rating_that_is_not_stored_is_taken_back(tab, reader, complaints):
    tab.goto("/")
    tab.route(re.compile(r"/state\?"), lambda route: route.abort())
    press(tab.locator(".card").first, "Rate 5 stars")
    said(tab, "Not stored")
    expect(tab.get_by_role("button", pressed=True)).to_have_count(0)
    assert "ERR_FAILED" in complaints.pop()


def test_more_continues_the_order_from_before_a_rating(tab, reader):
    whole = [item.page.url for item in reader.recommend(limit=40).items]
    tab.goto("/")
    press(tab.locator(".card").last, "Rate 5 stars")
    said(tab, "Rated")
    follow(tab, "More")
    expect(tab.locator(".card")).to_have_count(40)
    assert urls(tab) == whole


def test_more_saved_pages_skips_none_after_some_are_let_go(tab, reader, stocked):
    for saved in stocked.pages.table(limit=25):
        reader.mark(saved.id, "saved")
    tab.goto("/saved")
    press(tab.locator(".card").first, "Save")
    said(tab, "No longer saved")
    follow(tab, "More")
    expect(tab.locator(".card")).to_have_count(25)


def test_keyboard_reading_and_coming_back(tab, reader):
    tab.goto("/")
    listed = urls(tab)
    for key in "jjjk4s":
        tab.keyboard.press(key)
    said(tab, "Saved")
    assert [saved.url for saved in reader.marked("saved")] == [listed[1]]
    tab.keyboard.press("o")
    tab.wait_for_url(re.compile("/read/"))
    tab.keyboard.press("2")
    said(tab, "Rated 2")
    tab.go_back()
    expect(tab.locator('.card .stars [aria-pressed="true"]')).to_have_accessible_name("Rate 2 stars")
    assert urls(tab) == listed
    tab.keyboard.press("?")
    expect(tab.get_by_role("dialog")).to_be_visible()
    tab.keyboard.press("Escape")
    tab.keyboard.press("/")
    expect(tab.get_by_label("Words to find")).to_be_focused()


@pytest.mark.parametrize("key", ["?", "/"])
def test_a_key_pressed_as_a_dialog_closes_is_heard(tab, reader, key):
    tab.goto("/")
    tab.keyboard.press(key)
    tab.get_by_role("dialog").evaluate("""(dialog) => {
        dialog.close();
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "j", bubbles: true}));
    }""")
    assert tab.locator(".card.current").count() == 1


def test_tweaks_chain_and_undo(tab, reader, stocked, audit):
    store_pages(stocked, [sample_page("baking", number, words=1500) for number in (50, 51)])
    tab.goto("/")
    tweak(tab, tab.locator(".card", has_not_text="part 5").first, "Longer")
    longer = urls(tab)
    assert {url[-2:] for url in longer[:2]} == {"50", "51"}
    expect(tab.locator(".card").nth(2)).to_contain_text("Misses your wish: over 1 minute")

    tweak(tab, tab.locator(".card").first, "From another site")
    expect(tab.locator(".order .chip")).to_contain_text(["not from", "over 1 minute"])
    tweak(tab, tab.locator(".card").nth(3), "Prefer this to…")
    audit(tab)
    with tab.expect_navigation():
        press(tab.get_by_role("listitem").first, "And pages like it")
    expect(tab.locator(".order .chip").first).to_contain_text("more like")
    tab.get_by_text("Like this, but…").first.click()
    audit(tab)
    tab.keyboard.press("Escape")

    for _ in range(2):
        go(tab, "Undo tweak")
    assert urls(tab) == longer
    follow(tab, "Undo tweak")
    expect(tab.get_by_role("heading", level=1)).to_have_text("Today")


def test_steering_shows_its_expression_and_is_saved(tab, reader):
    tab.goto("/steer")
    tab.get_by_label("From sites", exact=True).fill("garden1.example")
    tab.get_by_label("Length", exact=True).select_option("5 minutes or less")
    expect(tab.get_by_label("Expression")).to_have_value(re.compile(r"NCO\(FO\(minutes <= 5\), FO\(.*garden1"))
    with tab.expect_navigation():
        press(tab, "Save as my preference")
    assert urls(tab)[0].startswith("https://garden1.example/")
    go(tab, "Steer")
    expect(tab.get_by_label("From sites", exact=True)).to_have_value("garden1.example")


def test_making_an_account_and_logging_in(tab, reader, audit):
    tab.goto("/account")
    tab.get_by_label("Name").fill("ada")
    for label in ("Password, 8", "The same again"):
        tab.get_by_label(label).fill("correct horse")
    press(tab, "Make my account")
    tab.get_by_label("What the token is for").fill("phone")
    press(tab, "Make token")
    expect(tab.get_by_label("Your new token")).to_have_value(re.compile("^lk_"))
    audit(tab)
    tab.locator(".masthead summary").click()
    with tab.expect_navigation():
        press(tab, "Log out ada")

    tab.goto("/saved")
    audit(tab)
    tab.get_by_label("Name").fill("ada")
    tab.get_by_label("Password").fill("correct horse")
    press(tab, "Log in")
    expect(tab.get_by_role("heading", level=1)).to_have_text("Saved")


def test_rating_and_undoing_without_scripts(open_tab, reader):
    tab = open_tab(java_script_enabled=False)
    tab.goto("/")
    press(tab.locator(".card").first, "Rate 1 star")
    expect(tab.get_by_text("Rated 1 star")).to_be_visible()
    assert reader.count_by_stars() == {5: 3, 1: 1}
    press(tab, "Undo")
    expect(tab.get_by_text("Rating removed")).to_be_visible()
    assert reader.count_by_stars() == {5: 3}


@pytest.mark.parametrize("scripts", [True, False])
def test_undo_puts_an_imported_rating_back_as_imported(open_tab, stocked, scripts):
    profile, url = stocked.profile(), sample_page("baking", 0)["url"]
    profile.rate(url, 4, imported=True)
    tab = open_tab(java_script_enabled=scripts)
    tab.goto(f"/read/{stocked.pages.get(url).id}")
    press(tab, "Rate 1 star")
    expect(tab.get_by_text("Rated 1 star")).to_be_visible()
    press(tab, "Undo")
    expect(tab.get_by_text("Rated 4 stars. 2 likes to go.")).to_be_visible()
    assert [(rating.stars, rating.imported) for rating in profile.ratings()] == [(4, True)]


def test_the_bookmarklet_saves_the_page_that_it_is_pressed_on(tab, reader, audit, complaints):
    tab.goto("/save")
    audit(tab)
    bookmarklet = tab.get_by_role("link", name="Save to Likelier").get_attribute("href")
    head = '<link rel="alternate" type="application/rss+xml" href="/feed"><link rel="icon" href="data:,">'
    with Site({"/rye": page("Rye & 100% spelt", head=head)}) as site:
        tab.goto(site.url("/rye"))
        with tab.context.expect_page() as opened:
            tab.evaluate("(address) => location.assign(address)", bookmarklet)
    expect(opened.value.get_by_label("Its feed")).to_have_value(site.url("/feed"))
    press(opened.value, "Save for later")
    expect(opened.value.get_by_text("It is in your library")).to_be_visible()
    assert [(saved.url, saved.title) for saved in reader.marked("saved")] == [(site.url("/rye"), "Rye & 100% spelt")]
    complaints.remove(site.url("/rye"))
