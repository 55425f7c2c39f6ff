import pytest
from samples import sample_page, store_pages, topic_of

FOLDERS = {"baking": "Home & hearth", "garden": "Home & hearth", "code": None}


@pytest.fixture
def sources(library):
    """Twelve entries from each of three sources, by name."""
    ids = {}
    for topic, folder in FOLDERS.items():
        ids[topic] = library.sources.add(f"https://{topic}.example/feed", title=topic, folder=folder)[0].source.id
        pages = [sample_page(topic, n, source_id=ids[topic], published=1_700_000_000 + n) for n in range(12)]
        store_pages(library, pages)
    return ids


def test_entries_are_listed_by_folder_and_source_with_counts(visitor, sources):
    listed = visitor.open("/latest").urls + visitor.follow("More").urls
    assert [int(url.rpartition("/")[2]) for url in listed] == sorted([*range(12)] * 3, reverse=True)
    assert {topic_of(url) for url in visitor.follow("Home & hearth 24").urls} == {"baking", "garden"}
    assert {topic_of(url) for url in visitor.follow("garden 12").urls} == {"garden"}

    first = visitor.urls[0]
    assert "11 unread" in visitor.press("Mark as read").text
    assert first not in visitor.follow("Unread").urls
    assert visitor.follow("All").urls[0] == first


def test_mark_all_as_read_spares_later_arrivals_and_can_be_undone(visitor, library, sources):
    address = visitor.open("/latest").follow("Home & hearth 24").html.select_one(".cards")["data-address"]
    store_pages(library, [late := sample_page("baking", 50, source_id=sources["baking"])])
    assert visitor.open(address).press("Mark all as read").urls == [late["url"]]
    assert visitor.html.select_one("form.toast span").text == "Marked 24 entries as read."
    assert "25 unread" in visitor.press("Undo").text
    assert visitor.html.h1.text == "Home & hearth"
