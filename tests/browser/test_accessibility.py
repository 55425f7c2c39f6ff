import pytest
from samples import sample_page, store_pages

TODAY = "/?order=FO(minutes > 1)"
ON_A_DESK = (TODAY, "/latest", "/search?q=bread", "/profile", "/sources", "/save?url=https://a.example/b")
ON_A_PHONE = (TODAY, "/read/1", "/latest", "/steer", "/profile/scorer", "/profile/learning", "/sources/1")


@pytest.mark.parametrize(("width", "theme", "paths"), [(1280, "light", ON_A_DESK), (390, "dark", ON_A_PHONE)])
def test_pages_pass_axe_and_fit_the_screen(open_tab, reader, stocked, audit, width, theme, paths):
    for number in range(6):
        reader.rate(sample_page("stars", number)["url"], 4)
        reader.rate(sample_page("code", number)["url"], 1)
    reader.record(range(30, 40), "seen")
    reader.mute("word", "compost")
    stocked.sources.add("https://example.org/a-long-address-" + "x" * 80)
    stocked.exports.make_feed_secret()
    tab = open_tab(viewport={"width": width, "height": 800}, color_scheme=theme)
    for path in paths:
        tab.goto(path)
        audit(tab)


def test_a_rated_source_keeps_room_for_its_name_on_a_phone(open_tab, library):
    (source, _), *_ = library.sources.add("https://example.org/")
    store_pages(library, [sample_page("baking", 0)])
    with library._context.db.write():
        library._context.db.execute("UPDATE pages SET source_id = ?", [source.id])
    library.profile().rate(sample_page("baking", 0)["url"], 5)
    tab = open_tab(viewport={"width": 390, "height": 800})
    tab.goto("/sources")
    assert "Liked 1 of 1" in tab.locator(".source").inner_text()
    assert tab.locator(".source :is(h2, h3)").bounding_box()["width"] > 200
