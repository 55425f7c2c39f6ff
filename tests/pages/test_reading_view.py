import pytest
from loopback import Site, article
from samples import sample_page, store_pages

from likelier.common.articles import pack
from likelier.common.records import Details, Enclosure


def test_an_article_is_shown_as_its_html_with_images_through_the_server(visitor, library):
    html = '<h2>Part</h2><p>10<sup>6</sup> rows</p><img src="https://cdn.example/a.png" alt="A plan">'
    details = Details(("Ann Lee", "Bo Kim"), "https://cdn.example/b.png", "https://news.example/item/1")
    source = library.sources.add("https://blog.example/feed", title="The Blog")[0].source
    store_pages(library, [sample_page("code", 1, html=pack(html), details=details, source_id=source.id)])
    assert "The Blog Ann Lee and others" in visitor.open("/latest").text
    assert visitor.html.select_one(".picture")["src"].startswith("/images/")
    assert visitor.html.find("a", string="Comments")["href"] == details.comments_url

    prose = visitor.open("/read/1").html.select_one(".prose")
    assert (prose.h2.text, prose.sup.text) == ("Part", "6")
    assert [image["src"][:8] for image in visitor.html.main.select("img")] == ["/images/"]
    assert len(visitor.follow("Bo Kim").cards) == 1


def test_text_without_html_is_shown_as_plain_paragraphs(visitor, library):
    paragraphs = ["Title", "A short line", "$ 5 was the price.", "if x:\n    y(<b>)"]
    store_pages(library, [{"url": "https://a.example/", "title": "Title", "text": "\n\n".join(paragraphs)}])
    blocks = visitor.open("/read/1").html.select(".prose > *")
    assert [(block.name, block.text) for block in blocks] == [("p", text) for text in paragraphs[1:]]


@pytest.mark.parametrize(
    ("enclosure", "length", "element"),
    [
        (Enclosure("https://cdn.example/1.mp3", "audio/mpeg", 3600), "1 h listen", "audio"),
        (Enclosure("https://cdn.example/1.mp4?a=b", None, 300), "5 min video", "video"),
        (Enclosure("https://tube.example/watch", "text/html"), "Video", None),
    ],
)
def test_a_recording_shows_its_length_and_the_right_player(visitor, library, enclosure, length, element):
    store_pages(library, [sample_page("code", 1, details=Details(enclosure=enclosure))])
    assert length in visitor.open("/read/1").text and "min read" not in visitor.text
    assert not visitor.html.select("audio, video")
    players = visitor.open("/read/1?play=1").html.select("audio, video")
    assert [player.name for player in players] == ([element] if element else [])


def test_the_text_size_is_remembered(visitor, stocked):
    assert visitor.open("/read/1").press("Large").open("/read/2").html.html["data-size"] == "large"


def test_opening_a_page_without_html_asks_for_it_and_says_when_it_has_come(new_visitor, library):
    visitor = new_visitor(crawling=True)
    with Site({"*": article("code", 1)}) as site:
        library.sources.add(site.url("/"), depth=0, delay=0, allow_private=True)
        site.routes["/saved"] = article("stars", 1)
        address = f"/read/{library.profile().save(site.url('/saved')).id}"
        poll = visitor.open(address).html.select_one("#fetching")["data-poll"]
        library.sources.crawl()
    assert "The full article is here" in visitor.client.get(poll).text
    assert not visitor.open(address).html.select("#fetching, .prose.plain")
