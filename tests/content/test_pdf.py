"""Reading PDFs."""

import pytest

from likelier.common.errors import TooLarge
from likelier.content import pdf
from likelier.content.document import Unreadable
from likelier.content.readers import Resource, read

LINES = ["Honeybees cluster in the middle of the hive and shiver so that the tempera-", "ture stays even."]


def read_bytes(data, header="application/pdf"):
    return read(Resource(data, "https://example.org/paper", header))


@pytest.mark.parametrize("header", ["application/pdf", "application/octet-stream", "text/html", ""])
def test_lines_become_paragraphs_under_the_largest_heading(make_pdf, header):
    page = ["Journal of Bees", (20, "How Colonies"), (20, "Survive Winter"), *LINES, "They eat honey."]
    document = read_bytes(make_pdf([page], "/Title(Microsoft Word - draft.doc)/Author(Ann Lee and Bo Chen)"), header)
    assert (document.title, document.authors) == ("How Colonies Survive Winter", ("Ann Lee", "Bo Chen"))
    assert document.text.endswith("shiver so that the temperature stays even.\n\nThey eat honey.")
    assert document.html.endswith('<p dir="auto">They eat honey.</p>')


def test_a_declared_title_is_used(make_pdf):
    assert read_bytes(make_pdf([LINES], "/Title(Wintering bees)")).title == "Wintering bees"


def test_running_heads_and_page_numbers_are_left_out(make_pdf):
    pages = [
        [f"Bee Journal, page {n}", f"Part {name}", *LINES, f"End of {name}.", str(n)] for n, name in enumerate("ABCD")
    ]
    text = read_bytes(make_pdf(pages)).text
    assert text.count("Honeybees") == 4 and "Journal" not in text and not set(text) & set("0123")


def test_pages_past_the_limit_are_not_read(make_pdf, monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PAGES", 2)
    assert read_bytes(make_pdf([["One."], ["Two."], ["Three."]])).text == "One.\n\nTwo."


def test_markup_in_a_pdf_stays_text(make_pdf):
    document = read_bytes(make_pdf([["Title", "<script>x</script> <img src=a onerror=b>"]]))
    assert "&lt;script&gt;" in document.html and "<img" not in document.html


def test_what_cannot_be_read_is_refused_with_the_cause(make_pdf):
    with pytest.raises(Unreadable, match="no text"):
        read_bytes(make_pdf([[]]))
    with pytest.raises(Unreadable, match="damaged"):
        read_bytes(make_pdf([LINES])[:60])
    with pytest.raises(TooLarge, match="30 MB"):
        read_bytes(b"%PDF-".ljust(pdf.MAX_PDF_BYTES + 1))
