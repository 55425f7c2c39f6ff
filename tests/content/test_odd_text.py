"""Text that used to cost quadratic time. Each input would take a minute if it did again."""

import unicodedata

import pytest

from likelier.content.characters import MAX_COMBINING_MARKS, clean
from likelier.content.html import read_html
from likelier.content.sanitize import sanitize


@pytest.mark.parametrize(
    "marks", ["\u0301\u0316", "\u0f73\u0f72", "\u0344\u0316", "\u0316\xad\u0301", "\u0301\x01\u0316"]
)
def test_a_pile_of_marks_is_cut_short(marks):
    text = read_html(f"<p>q{marks * 100_000} and more", "https://example.org/a").text
    assert text.startswith("q") and text.endswith(" and more")
    assert len(text) <= len("q and more") + 2 * MAX_COMBINING_MARKS


def test_zero_width_spaces_are_dropped_only_at_the_ends():
    run = "\u200b" * 500_000
    assert clean(f"{run}a{run}b{run}") == f"a{run}b"


@pytest.mark.parametrize("text", ["Vie\u0323\u0302t", "ཧྐྵྨླྺྼྻྂ", "שָּׁלוֹם", "x" + "\u0301\u0316" * (MAX_COMBINING_MARKS // 2)])
def test_real_stacks_of_marks_are_kept(text):
    assert clean(text) == unicodedata.normalize("NFC", text)


def test_a_long_run_of_escaped_characters_is_kept_whole():
    run = "&amp;©&lt;" * 3000 + "©" * 1_000_000
    assert sanitize(f'{run}<abbr title="{run}">a</abbr>') == f"{run}<abbr>a</abbr>"
