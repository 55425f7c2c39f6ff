"""From bytes to a page."""

import pytest

from likelier.common.articles import unpack
from likelier.content.document import Document, Unreadable
from likelier.content.ingest import new_pages
from likelier.content.readers import Resource, may_be_readable, read

URL = "https://example.org/a"


@pytest.mark.parametrize("header", ["", "text/plain", "TEXT/HTML", "text/html, text/html", "application/octet-stream"])
def test_html_is_known_by_its_content(header):
    data = "<html><meta charset=windows-1252><title>Käse</title><p>Ein Stück.".encode("cp1252")
    document = read(Resource(data, URL, header))
    assert (document.title, document.text) == ("Käse", "Ein Stück.")


@pytest.mark.parametrize(
    ("data", "title"),
    [
        ("<title>Käse</title>".encode(), "Käse"),
        ("<title>Käse</title>".encode("utf-8-sig"), "Käse"),
        ("<title>Käse</title>".encode("utf-16"), "Käse"),
        ("<title>Käse</title>".encode("cp1252"), "K\ufffdse"),
    ],
)
def test_a_page_that_is_declared_as_utf_8_is_read_as_a_browser_reads_it(data, title):
    assert read(Resource(data, URL, "text/html; charset=utf-8")).title == title


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_plain_text(end):
    document = read(Resource(b"# Notes\n\nOne <b>\ntwo.".replace(b"\n", end), URL, "text/markdown"))
    assert (document.title, document.text) == ("Notes", "# Notes\n\nOne <b> two.")


@pytest.mark.parametrize(
    ("data", "header", "cause"),
    [(b" \n", "text/html", "empty"), (b"\x89PNG....", "text/html", "binary"), (b"{}", "application/json", "json")],
)
def test_what_is_no_page_is_refused_with_the_cause(data, header, cause):
    with pytest.raises(Unreadable, match=cause):
        read(Resource(data, URL, header))


def test_only_readable_types_are_worth_downloading():
    assert may_be_readable("") and may_be_readable("text/html; charset=utf-8, text/html")
    assert not may_be_readable("image/png")


def test_a_page_has_all_of_its_document():
    document = Document("Bees", "Bees need honey.", "<p>Bees need honey.</p>", published=5, authors=("Ann",))
    [page] = new_pages([(f"{URL}?utm_source=x", document)])
    assert (page.key, page.published, page.details.authors) == ("example.org/a", 5, ("Ann",))
    assert (unpack(page.html), page.features.keywords["bee"]) == (document.html, 2)
