import pytest
from samples import sample_page

TODAY = "/?order=FO(minutes > 1)"
ON_A_DESK = (TODAY, "/search?q=bread", "/profile", "/sources", "/transfer")
ON_A_PHONE = (TODAY, "/read/1", "/steer", "/profile/scorer", "/profiles", "/sources/1")


@pytest.mark.parametrize(("width", "theme", "paths"), [(1280, "light", ON_A_DESK), (390, "dark", ON_A_PHONE)])
def test_pages_pass_axe_and_fit_the_screen(open_tab, reader, stocked, audit, width, theme, paths):
    for number in range(6):
        reader.rate(sample_page("stars", number)["url"], 4)
        reader.rate(sample_page("code", number)["url"], 1)
    reader.mute("word", "compost")
    stocked.sources.add("https://example.org/a-long-address-" + "x" * 80)
    stocked.exports.make_feed_secret()
    tab = open_tab(viewport={"width": width, "height": 800}, color_scheme=theme)
    for path in paths:
        tab.goto(path)
        audit(tab)
