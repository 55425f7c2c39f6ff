import pytest
from samples import sample_page

PATHS = (
    "/?order=FO(minutes > 1)",
    "/read/1",
    "/steer",
    "/search?q=bread",
    "/profile",
    "/profile/scorer",
    "/profiles",
    "/sources",
    "/sources/1",
    "/transfer",
)


@pytest.mark.parametrize(("width", "theme"), [(1280, "light"), (390, "dark")])
def test_pages_pass_axe_and_fit_the_screen(open_tab, reader, stocked, audit, width, theme):
    for number in range(6):
        reader.rate(sample_page("stars", number)["url"], 4)
        reader.rate(sample_page("code", number)["url"], 1)
    reader.mute("word", "compost")
    stocked.sources.add("https://example.org/a-long-address-" + "x" * 80)
    stocked.exports.make_feed_secret()
    tab = open_tab(viewport={"width": width, "height": 800}, color_scheme=theme)
    for path in PATHS:
        tab.goto(path)
        audit(tab)
