"""What a person wrote about an imported link stays, whatever becomes of the page's text."""

import io
import json

import pytest
from import_samples import import_pages, stream
from samples import sample_page, store_pages

from likelier.service import Library
from likelier.web.app import create_app

PAGE = sample_page("stars", 1)
URL = PAGE["url"]


def bring(library, note, *others, profile="default"):
    rows = "".join(f"{url},\n" for url in others)
    return library.imports.add(stream(f"url,note\n{URL},{note}\n{rows}"), profile=profile)


def exported(library):
    library.exports.everything(out := io.BytesIO())
    return out.getvalue()


def test_a_note_outlasts_the_arrival_of_the_page(library):
    bring(library, "Ask Ann")
    store_pages(library, [PAGE])
    assert "Ask Ann" not in library.pages.get(URL, text=True).text
    assert library.profile().notes(URL) == ["Ask Ann"]


def test_a_note_on_a_known_page_is_kept_for_its_profile_alone(library):
    import_pages(library, [PAGE])
    library.accounts.add("owner", "a long password")
    guest = library.as_account(library.accounts.add("guest", "another password").id)
    bring(guest, "Ask Ann")
    assert (guest.profile().notes(URL), library.profile().notes(URL)) == (["Ask Ann"], [])
    assert b"Ask Ann" in exported(guest) and b"Ask Ann" not in exported(library)


def test_importing_a_file_again_brings_notes_that_were_lacking_and_repeats_none(library):
    bring(library, "")
    for _ in range(2):
        assert bring(library, "Ask Ann").added == 0
        assert library.profile().notes(URL) == ["Ask Ann"]


def test_undoing_an_import_takes_back_only_the_notes_that_no_other_brought(library):
    import_pages(library, [PAGE])
    first, second, third = (bring(library, note, f"https://a.example/{at}") for at, note in enumerate("AAB"))
    for report, left in (first, ["A", "B"]), (third, ["A"]), (second, []):
        library.imports.undo(report.id)
        assert library.profile().notes(URL) == left


def test_an_export_restores_notes_even_of_a_page_that_is_no_longer_rated(library, tmp_path):
    bring(library, "Ask Ann")
    store_pages(library, [PAGE])
    library.profile().unrate(URL)
    with Library(tmp_path / "other.db") as other:
        other.imports.add(stream(exported(library)))
        assert other.imports.add(stream(exported(library))).added == 0
        assert other.profile().notes(URL) == ["Ask Ann"]


def test_an_export_of_format_2_gives_the_notes_that_were_its_links_texts(library, tmp_path):
    bring(library, "Ask Ann")
    lines = [line for line in exported(library).splitlines()[1:] if json.loads(line)["type"] != "note"]
    with Library(tmp_path / "other.db") as other:
        other.imports.add(stream(b"\n".join([b'{"likelier": 2}', *lines, b""])))
        assert other.profile().notes(URL) == ["Ask Ann"]


@pytest.mark.parametrize("has_arrived", [False, True])
def test_the_reading_view_shows_a_note_once_and_as_text(library, has_arrived):
    bring(library, "1 < 2 & Ann")
    store_pages(library, [PAGE] * has_arrived)
    shown = create_app(library).test_client().get(f"/read/{library.pages.get(URL).id}").text
    assert shown.count("1 &lt; 2 &amp; Ann") == 1
