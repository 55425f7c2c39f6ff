from urllib.parse import urlencode, urljoin

import pytest

URL = "https://blog.example/2026/rye?part=2"


@pytest.mark.parametrize("shared", [{"url": URL}, {"text": f"Look at this: {URL}"}])
def test_a_shared_page_is_saved_only_when_the_button_is_pressed(visitor, library, shared):
    address = visitor.open("/").html.find(rel="manifest")["href"]
    with visitor.client.get(address) as manifest:
        action = urljoin(address, manifest.json["share_target"]["action"])
    visitor.open(f"{action}?{urlencode(shared | {'title': 'On rye'})}")
    assert library.profile().marked("saved") == []
    visitor.press("Save for later")
    assert [(page.url, page.title) for page in library.profile().marked("saved")] == [(URL, "On rye")]
    assert visitor.open("/saved").urls == [URL]


def test_a_shared_page_can_be_liked_and_its_feed_followed(visitor, library):
    visitor.open("/save?" + urlencode({"url": URL, "feed": "https://blog.example/feed.xml"})).press("Like it")
    assert [(rating.url, rating.stars) for rating in library.profile().ratings()] == [(URL, 4)]
    assert library.profile().marked("saved") == []
    visitor.press("Follow")
    assert [source.url for source in library.sources.list()] == ["https://blog.example/feed.xml"]


@pytest.mark.parametrize("shared", [{"text": "No link here"}, {"url": "javascript:alert(1)"}, {"url": "http://["}])
def test_a_share_without_a_web_address_is_refused(visitor, shared):
    assert visitor.open("/save?" + urlencode(shared)).status == 400
    assert visitor.html.select_one("[role=alert]") and visitor.html.select_one("input[name=url]")
